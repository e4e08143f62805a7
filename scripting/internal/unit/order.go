package unit

import (
	"maps"
	"slices"
)

// This file decides the order in which files run.
//
// It is a bundler's order: depth first, imports as written, and each file after what it imports.
// The entries are the files that nothing imports, by path. The files of a cycle run together,
// after all else that they import.

// PackagesBefore lists the package files that must have run before a project file does, in order.
// It holds only those that project files import; each loads its own imports.
func (c *Code) PackagesBefore(path string) []string { return c.packages[:c.packagesBefore[path]] }

// findBehind fills in Behind. Few package files import the project's, so it starts from those.
func (c *Code) findBehind(paths []string) {
	leads := map[string]bool{}
	var mark func(path string)
	mark = func(path string) {
		for _, importer := range c.Importers[path] {
			if c.Units[importer].Package && !leads[importer] {
				leads[importer] = true
				mark(importer)
			}
		}
	}
	for _, path := range paths {
		if !c.Units[path].Package {
			mark(path)
		}
	}
	for start := range leads {
		seen := map[string]bool{start: true}
		var gather func(u *Unit)
		gather = func(u *Unit) {
			for _, required := range u.Requires {
				target := u.Imports[required.Specifier]
				if seen[target] {
					continue
				}
				seen[target] = true
				if leads[target] {
					gather(c.Units[target])
				} else if !c.Units[target].Package {
					c.Behind[start] = append(c.Behind[start], target)
				}
			}
		}
		gather(c.Units[start])
	}
}

// imported lists the files that a project file imports, in the order written. The project
// files behind a package file come just before it.
func (c *Code) imported(u *Unit, keep func(Require) bool) (units []*Unit) {
	for _, required := range u.Requires {
		if target := c.Units[u.Imports[required.Specifier]]; target != nil && keep(required) {
			for _, path := range c.Behind[target.Path] {
				units = append(units, c.Units[path])
			}
			units = append(units, target)
		}
	}
	return units
}

func anyImport(Require) bool { return true }

// group is one project file, the files of one import cycle, or one package file.
type group struct {
	// entered and left hold the files in the order that a walk of the imports came to each, and was done with each.
	entered, left []*Unit
}

// groups walks the imports from some files. It finds the cycles with Tarjan's algorithm, which gives them dependencies first.
func (c *Code) groups(starts []*Unit) (found []group) {
	const done = 1 << 30
	rank := make(map[*Unit]int, len(starts))
	var entered, left []*Unit
	var visit func(u *Unit) int
	visit = func(u *Unit) int {
		if known := rank[u]; known != 0 {
			return known
		}
		entered = append(entered, u)
		own, leftBefore := len(entered), len(left)
		lowest := own
		rank[u] = own
		if !u.Package {
			for _, next := range c.imported(u, anyImport) {
				lowest = min(lowest, visit(next))
			}
		}
		left = append(left, u)
		if lowest < own {
			return lowest
		}
		found = append(found, group{slices.Clone(entered[own-1:]), slices.Clone(left[leftBefore:])})
		for _, member := range entered[own-1:] {
			rank[member] = done
		}
		entered, left = entered[:own-1], left[:leftBefore]
		return done
	}
	for _, u := range starts {
		visit(u)
	}
	return found
}

// sort fills in Order and the places of the packages.
func (c *Code) sort(paths []string) {
	var files []*Unit
	for _, path := range paths {
		if u := c.Units[path]; !u.Package {
			files = append(files, u)
		}
	}
	byPath := c.groups(files)
	if !slices.ContainsFunc(files, func(u *Unit) bool { return u.Dialect != 0 }) {
		c.sortAsFirstDialect(byPath)
		return
	}
	groupOf := make(map[*Unit]int, len(files))
	for i, g := range byPath {
		for _, member := range g.entered {
			groupOf[member] = i
		}
	}
	isImported := make([]bool, len(byPath))
	for _, u := range files {
		for _, target := range c.imported(u, anyImport) {
			isImported[groupOf[target]] = isImported[groupOf[target]] || groupOf[target] != groupOf[u]
		}
	}
	for _, g := range c.groups(slices.DeleteFunc(files, func(u *Unit) bool { return isImported[groupOf[u]] })) {
		switch first := g.left[0]; {
		case first.Package:
			c.packages = append(c.packages, first.Path)
		case c.works(g.left):
			c.addGroup(g.left)
		default:
			c.addGroup(c.sortCycle(byPath[groupOf[first]].entered))
		}
	}
}

// sortAsFirstDialect keeps the order that version 1 recordings and bundles were played in:
// every file is an entry, and a package runs just before the first file that imports it.
func (c *Code) sortAsFirstDialect(groups []group) {
	for _, g := range groups {
		if g.entered[0].Package {
			continue
		}
		sorted := c.sortCycle(g.entered)
		for _, u := range sorted {
			for _, target := range c.imported(u, anyImport) {
				if target.Package && !slices.Contains(c.packages, target.Path) {
					c.packages = append(c.packages, target.Path)
				}
			}
		}
		c.addGroup(sorted)
	}
}

func (c *Code) addGroup(files []*Unit) {
	paths := make([]string, len(files))
	for i, u := range files {
		paths[i] = u.Path
		c.packagesBefore[u.Path] = len(c.packages)
	}
	c.Order = append(c.Order, paths)
}

// works reports whether each file of a cycle comes after those that its top level uses.
func (c *Code) works(order []*Unit) bool {
	waiting := setOf(order)
	for _, u := range order {
		delete(waiting, u)
		needed := c.imported(u, func(r Require) bool { return r.Eager })
		seen := setOf(needed)
		for i := 0; i < len(needed) && len(waiting) > 0; i++ {
			if waiting[needed[i]] {
				return false
			}
			if !needed[i].Package {
				next := slices.DeleteFunc(c.imported(needed[i], passesOn), func(u *Unit) bool { return seen[u] })
				maps.Copy(seen, setOf(next))
				needed = append(needed, next...)
			}
		}
	}
	return true
}

func setOf(units []*Unit) map[*Unit]bool {
	set := make(map[*Unit]bool, len(units))
	for _, u := range units {
		set[u] = true
	}
	return set
}

// passesOn reports whether a file may only re-export what it imports, so that whoever uses this file may mean that one.
func passesOn(r Require) bool { return r.Star || len(r.Uses) == 0 }

// ordersCycle reports whether the imported file must run first.
func ordersCycle(r Require) bool { return r.Eager || passesOn(r) }

// sortCycle puts what a file's top level uses before that file. It is for a cycle that
// fails in the order written, which is then harmful only if no order at all would work.
func (c *Code) sortCycle(files []*Unit) (sorted []*Unit) {
	waiting := setOf(files)
	var visit func(u *Unit)
	visit = func(u *Unit) {
		if waiting[u] {
			waiting[u] = false
			for _, next := range c.imported(u, ordersCycle) {
				visit(next)
			}
			sorted = append(sorted, u)
		}
	}
	for _, u := range slices.Backward(files) {
		visit(u)
	}
	return sorted
}
