package mujoco

import (
	"errors"
	"fmt"
	"math"

	"github.com/filbert/filbert/engine"
	"github.com/filbert/filbert/engine/mujoco"
	"github.com/filbert/filbert/storage/diag"
	"github.com/filbert/filbert/storage/jsonc"
)

// system steps the models of one playing world.
type system struct {
	world *engine.World
	open  func() (*mujoco.Library, error)
	rigs  map[*engine.Entity]*rig
}

// rigOf gives an entity's rig, which is a new one if the component names another model.
func (s *system) rigOf(entity *engine.Entity) (*rig, error) {
	component, found := engine.Component[Component](entity)
	if !found {
		return nil, fmt.Errorf("entity %q has no %s component", entity.Name(), name)
	}
	if old := s.rigs[entity]; old == nil || old.model != component.Model || old.preview && !s.world.Rendering() {
		old.close()
		s.rigs[entity] = &rig{system: s, entity: entity, model: component.Model, preview: s.world.Rendering()}
	}
	return s.rigs[entity], nil
}

// Step reports each failure once, and that model then stands still.
func (s *system) Step(dt float64) error {
	for entity, r := range s.rigs {
		if entity.Err() != nil || !entity.HasComponent(name) { // one that is destroyed keeps its rig for its onDestroy
			r.close()
			delete(s.rigs, entity)
		}
	}
	for _, entity := range s.world.WithComponent(name) {
		r, err := s.rigOf(entity)
		if err == nil && r.failure == nil && r.model != "" && entity.ActiveInHierarchy() {
			err = r.step(dt)
		}
		if err != nil {
			s.world.Behaviors().Fault(diag.Errorf(diag.Place{}, "MuJoCo, on entity %q: %v", entity.Name(), err))
		}
	}
	return nil
}

func (s *system) Close() {
	for _, r := range s.rigs {
		r.close()
	}
	clear(s.rigs)
}

// SaveState gives each model's state by its entity's id.
func (s *system) SaveState() (saved *jsonc.Node) {
	for _, entity := range s.world.WithComponent(name) {
		r := s.rigs[entity]
		if r == nil || r.state() == nil {
			continue
		}
		if saved == nil {
			saved = jsonc.NewObject()
		}
		numbers := jsonc.NewArray()
		for _, number := range r.state() {
			numbers.Append(jsonc.NewNumber(number))
		}
		saved.Set(entity.Key(), numbers)
	}
	return saved
}

func (s *system) LoadState(saved *jsonc.Node) error {
	var problems []error
	for _, entity := range s.world.WithComponent(name) {
		r, err := s.rigOf(entity)
		if numbers := saved.Get(entity.Key()); err == nil && numbers != nil {
			r.saved, err = readNumbers(numbers)
			if err == nil {
				err = r.load()
			}
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("entity %q: %w", entity.Name(), err))
		}
	}
	return errors.Join(problems...)
}

func readNumbers(array *jsonc.Node) (numbers []float64, err error) {
	for _, item := range array.Items {
		if number, ok := item.Float(); ok && !math.IsNaN(number) && !math.IsInf(number, 0) {
			numbers = append(numbers, number)
		}
	}
	if array.Kind != jsonc.Array || len(numbers) != len(array.Items) {
		return nil, errors.New("the saved state is not an array of finite numbers")
	}
	return numbers, nil
}
