package goroutine

import "testing"

func TestOnlyTheOwnerIsTheCaller(t *testing.T) {
	var owner Owner
	elsewhere := func(do func() bool) bool {
		result := make(chan bool)
		go func() { result <- do() }()
		return <-result
	}
	if owner.Claimed() || owner.IsCaller() {
		t.Fatal("the zero Owner has an owner")
	}
	owner.Claim()
	owner.Enter()
	for range 100 {
		if !owner.IsCaller() || elsewhere(owner.IsCaller) {
			t.Fatal("the owner is mistaken")
		}
	}
	owner.Leave()
	if !elsewhere(func() bool { owner.Claim(); return owner.IsCaller() }) || owner.IsCaller() {
		t.Error("the claim did not move")
	}
}
