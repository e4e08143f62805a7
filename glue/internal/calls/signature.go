package calls

import "strings"

// SplitSignature cuts "name<T>(a: A, b?: B): R" into its generics, its parameters and its result.
func SplitSignature(signature string) (generics string, parameters []string, result string) {
	open := strings.IndexAny(signature, "(<")
	depth, from := 0, -1 // from is where the present parameter began, or -1 inside the generics
	for i := open; i < len(signature); i++ {
		switch char := signature[i]; {
		case char == '(' && depth == 0:
			generics, from = signature[open:i], i+1
			depth++
		case strings.IndexByte("(<[{", char) >= 0:
			depth++
		case char == ',' && depth == 1 && from >= 0:
			parameters, from = append(parameters, strings.TrimSpace(signature[from:i])), i+1
		case char == ')' && depth == 1 && from >= 0:
			if last := strings.TrimSpace(signature[from:i]); last != "" {
				parameters = append(parameters, last)
			}
			return generics, parameters, strings.TrimPrefix(signature[i+1:], ": ")
		case strings.IndexByte(")]}", char) >= 0 || char == '>' && signature[i-1] != '=': // the > of => closes nothing
			depth--
		}
	}
	return generics, parameters, ""
}

// parameterNames gives the names of a signature's parameters, leaving out a last one that takes the rest.
func parameterNames(signature string) (names []string) {
	_, parameters, _ := SplitSignature(signature)
	for _, parameter := range parameters {
		if name, _, _ := strings.Cut(parameter, ":"); !strings.HasPrefix(name, "...") {
			names = append(names, strings.TrimSuffix(name, "?"))
		}
	}
	return names
}

// UpperFirst gives a name with a capital.
func UpperFirst(name string) string { return strings.ToUpper(name[:1]) + name[1:] }
