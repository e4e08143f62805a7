package tier

import (
	"strings"

	"github.com/filbert/filbert/internal/gojaprivate/core"
)

// These instructions have no fast path, and compiled code has goja run them.
// They are grouped by which slots of the stack they read, since those must be boxed first.
func init() {
	each := func(names string, translation func(*translator, core.Op)) {
		for name := range strings.FieldsSeq(names) {
			translations[name] = translation
		}
	}
	// These read no slot, run no other code, and neither throw nor jump.
	each("enterFuncBody copyStash newObject newArray", (*translator).execAsStep)
	// These add the top one to a literal, which no other code has seen yet.
	each("putProp pushArrayItem", func(t *translator, _ core.Op) {
		at, item := t.site(), t.takeOne()
		t.step(func(r *Runner) value {
			r.pushBoxed(r.box(item(r)))
			r.vm.Exec(at.instruction)
			return value{}
		})
	})
	// These are operators, which give one value for their operands.
	each("toString toPropertyKey", func(t *translator, _ core.Op) {
		at, operand := t.site(), t.takeOne()
		t.giveValue(func(r *Runner) value {
			v := operand(r)
			if _, isText := core.ASCII(v.ref); isText {
				return v
			}
			return r.slow(at, v)
		})
	})
	each("typeof", func(t *translator, _ core.Op) {
		at, operand := t.site(), t.takeOne()
		t.giveValue(func(r *Runner) value { return r.slow(at, operand(r)) })
	})
	each("exp op_instanceof op_in", func(t *translator, _ core.Op) {
		left, right := t.takeTwo()
		at := t.site()
		t.giveValue(func(r *Runner) value { return r.slow(at, left(r), right(r)) })
	})
	// These read no operand. Some read the callee, `this` or the arguments beyond those declared, which are boxed while goja needs them.
	each(`loadNil loadCallee loadGlobalObject loadNewTarget loadSuper loadDynamicRef loadDynamicCallee loadResult clearResult boxThis
		resolveVar1 resolveVar1Strict resolveThisStack resolveThisStash resolveMixed resolveMixedStack resolveMixedStack1
		popRef deleteVar throwAssignToConst throwConst
		newFunc newAsyncFunc newGeneratorFunc newArrowFunc newAsyncArrowFunc newRegexp startVariadic
		createArgsMapped createArgsUnmapped createArgsRestStack createArgsRestStash
		try leaveTry enterFinally leaveFinally enumNext enumPop enumPopClose iterGetNextOrUndef newArrayFromIter`, delegate(0))
	// These read the top one.
	each(`jdef jdefP jopt joptc joptdel joptdelc joptdelP joptdelcP jcoalesc jcoalescP throw cret saveResult enterCatchBlock
		iterate iterateP enumerate checkObjectCoercible createDestructSrc putValue putValueP initValueP pushSpread endVariadic
		setGlobal setGlobalStrict deleteProp deletePropStrict getPropRef getPropRefStrict getTaggedTmplObject`, delegate(1))
	// These read the top two.
	each(`definePropKeyed defineMethodKeyed defineGetterKeyed defineSetterKeyed setProto pushArraySpread copySpread copyRest
		getKey getElemCallee getElemRef getElemRefStrict deleteElem deleteElemStrict`, delegate(2))
	// These read up to the top four.
	each(`defineProp definePropNamed defineMethod defineGetter defineSetter newMethod newAsyncMethod newGeneratorMethod
		getPropRecv getPropRecvCallee getPropRefRecv getPropRefRecvStrict setPropRecv setPropRecvP setPropRecvStrict setPropRecvStrictP
		getElemRecv getElemRecvCallee getElemRecvKeepKey getElemRefRecv getElemRefRecvStrict setElemRecv setElemRecvP setElemRecvStrict setElemRecvStrictP
		getPrivatePropRes getPrivatePropId getPrivatePropResCallee getPrivatePropIdCallee getPrivateRefRes getPrivateRefId
		setPrivatePropRes setPrivatePropResP setPrivatePropId setPrivatePropIdP privateInRes privateInId`, delegate(4))
	// These read as many as their number says, and perhaps one more.
	each("new superCall concatStrings dupLast", func(t *translator, op core.Op) { delegate(op.N+1)(t, op) })
	// These may read them all. A yield or an await takes the whole call off the stack, and getValue follows a reference to any local.
	each("callVariadic newVariadic superCallVariadic yieldMarker getValue "+classParts, func(t *translator, _ core.Op) {
		at, next := t.site(), t.next()
		t.end(func(r *Runner) *block {
			r.boxCall()
			return r.exec(at, next)
		})
	})
}

// classParts are the instructions that define a class.
const classParts = `newClass newDerivedClass newStaticFieldInit initStaticElements defineComputedKey loadComputedKey
	definePrivateMethod definePrivateGetter definePrivateSetter definePrivateProp popPrivateEnv`

// delegate ends the block, since the instruction may go anywhere.
//
//go:noinline
func delegate(operands int) func(*translator, core.Op) {
	return func(t *translator, _ core.Op) {
		at, next := t.site(), t.next()
		t.end(func(r *Runner) *block {
			r.boxTop(operands)
			return r.exec(at, next)
		})
	}
}

//go:noinline
func (t *translator) execAsStep(core.Op) {
	at := t.site()
	t.step(func(r *Runner) value {
		r.vm.Exec(at.instruction)
		return value{}
	})
}
