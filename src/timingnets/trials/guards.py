"""Steps added to numba's compiler, so that a user's function gives what it gives in Python.

They work on numba's own form of the function, since a notebook's cell may have no source. Each
operation is left alone, replaced, or given a test that refuses it with its line.
"""

import operator
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from numba import types
from numba.core import ir, ir_utils
from numba.core.analysis import compute_cfg_from_blocks, compute_use_defs
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.registry import cpu_target
from numba.core.typed_passes import type_inference_stage
from numba.core.untyped_passes import InlineClosureLikes, LiteralPropagationSubPipelinePass

from timingnets.errors import InputError
from timingnets.numerics.compiled import instruction
from timingnets.trials import python_numbers as rules
from timingnets.trials.interrupts import heed_interrupts

STEP_MARK = "is_step"  # an attribute of the function
# A whole number that reaches one of these cannot be replaced by a float of the same value.
_NEEDS_WHOLE = (
    *(operator.floordiv, operator.mod, operator.and_, operator.or_, operator.xor, *rules.SHIFTS),
    *(divmod, operator.invert, operator.getitem, operator.setitem),
)
_PASSES_ON = (*rules.ARITHMETIC, min, max)


class _Lines:
    """Statements that take the place of one."""

    def __init__(self, scope: Any, loc: Any) -> None:
        self.scope, self.loc = scope, loc
        self.body: list[Any] = []

    def value(self, expression: Any) -> Any:
        variable = self.scope.make_temp(self.loc)
        self.body.append(ir.Assign(expression, variable, self.loc))
        return variable

    def constant(self, value: Any) -> Any:
        return self.value(ir.Const(value, self.loc))

    def call(self, function: Any, *arguments: Any, named: Any = ()) -> Any:
        callee = self.value(ir.Global("guard", function, self.loc))
        return self.value(ir.Expr.call(callee, list(arguments), named, self.loc))

    def refuse(self, cause: str, condition: Any = None) -> None:
        message = f"{self.loc.filename}:{self.loc.line}: {cause}"

        @instruction
        def refuse_if(_: Any, found: Any) -> Any:
            def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
                with builder.if_then(arguments[0], likely=False):
                    context.call_conv.return_user_exc(builder, InputError, (message,))
                return context.get_dummy_value()

            return types.none(types.boolean), emit

        cpu_target.typing_context.refresh()  # so that it knows the new function
        self.call(refuse_if, condition or self.call(rules.always))


def _rewriting(code: Any) -> Iterator[tuple[Any, _Lines]]:
    """Each statement, and the lines to fill in its place. If they stay empty, it stays."""
    for block in code.blocks.values():
        body = []
        for statement in block.body:
            yield statement, (lines := _Lines(block.scope, statement.loc))
            body += lines.body or [statement]
        block.body = body
    _note_definitions(code)


def _note_definitions(code: Any) -> None:
    code._definitions = ir_utils.build_definitions(code.blocks)  # as each of numba's passes must


def _maybe_unset(blocks: dict[int, Any]) -> list[str]:
    """The user's variables that some path reads before it sets them."""
    graph, (reads, sets) = compute_cfg_from_blocks(blocks), compute_use_defs(blocks)
    wanted, before = dict(reads), None
    while wanted != before:
        before = dict(wanted)
        for label in blocks:
            later = {name for after, _ in graph.successors(label) for name in wanted[after]}
            wanted[label] = reads[label] | (later - sets[label])
    return sorted(name for name in wanted[min(blocks)] if "$" not in name)


@register_pass(mutates_CFG=False, analysis_only=False)
class _RefuseUnsetVariables(FunctionPass):  # type: ignore[misc]
    """numba gives 0 for a variable that only another branch sets."""

    _name = "timingnets_unset_variables"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        first = blocks[min(blocks)]
        flags = {name: first.scope.make_temp(first.loc) for name in _maybe_unset(blocks)}
        for statement, lines in _rewriting(state.func_ir):
            target = statement.target if isinstance(statement, ir.Assign) else None
            for name in {v.name for v in statement.list_vars() if v is not target} & flags.keys():
                cause = f"{name} has no value yet. To keep one from step to step, put it in `state`"
                lines.refuse(f"UnboundLocalError: {cause}", flags[name])
            lines.body.append(statement)
            if target is not None and target.name in flags:
                lines.body.append(ir.Assign(lines.constant(False), flags[target.name], lines.loc))
        first.body[:0] = [ir.Assign(ir.Const(True, f.loc), f, f.loc) for f in flags.values()]
        _note_definitions(state.func_ir)
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class _FollowPython(FunctionPass):  # type: ignore[misc]
    _name = "timingnets_follow_python"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        function = _TypedFunction(state)
        while function.settle_types():
            function = _TypedFunction(state)
        function.heed_interrupts()
        for statement, lines in _rewriting(state.func_ir):
            function.guard(statement, lines)
        return True


class LikePython(CompilerBase):  # type: ignore[misc]
    """numba's `pipeline_class` for a user's step and its helpers."""

    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_RefuseUnsetVariables, InlineClosureLikes)
        passes.add_pass_after(_FollowPython, LiteralPropagationSubPipelinePass)
        passes.finalize()
        return [passes]


class _TypedFunction:
    """A function in which each variable is assigned once, and the types that they have so far."""

    def __init__(self, state: Any) -> None:
        self.code, self.is_step = state.func_ir, hasattr(state.func_id.func, STEP_MARK)
        contexts = state.typingctx, state.targetctx
        typed = type_inference_stage(*contexts, self.code, state.args, None, raise_errors=False)
        self.types = typed.typemap
        self.statements = [line for block in self.code.blocks.values() for line in block.body]
        self.sources = {s.target.name: s.value for s in self.statements if isinstance(s, ir.Assign)}

    def kinds(self, variables: Sequence[Any]) -> list[Any]:
        return [self.types.get(variable.name) for variable in variables]

    def source(self, variable: Any) -> Any:
        found = self.sources.get(variable.name)
        return self.source(found) if isinstance(found, ir.Var) else found

    def operation(self, statement: Any) -> tuple[Any, list[Any]]:
        """The function that a statement applies, and its arguments; `a += b` counts as `a + b`."""
        match statement.value if isinstance(statement, ir.Assign) else None:
            case ir.Expr(op="binop") as found:
                return found.fn, [found.lhs, found.rhs]
            case ir.Expr(op="inplace_binop") as found:
                return found.immutable_fn, [found.lhs, found.rhs]
            case ir.Expr(op="unary") as found:
                return found.fn, [found.value]
            case ir.Expr(op="call") as found if not found.vararg:
                kind = self.types.get(found.func.name)
                function = kind.typing_key if isinstance(kind, types.Function) else None
                return function, [*found.args, *(value for _, value in found.kws)]
        return None, []

    def is_expression(self, variable: Any, *operations: str) -> bool:
        return getattr(self.source(variable), "op", None) in operations

    def settle_types(self) -> bool:
        """Make the changes that alter a variable's type, and say whether there were any."""
        changed = False
        for statement, lines in _rewriting(self.code):
            function, arguments = self.operation(statement)
            kinds = self.kinds(arguments)
            if function in (min, max) and len(kinds) == 1 and isinstance(kinds[0], types.Tuple):
                item = partial(ir.Expr.static_getitem, arguments[0], index_var=None, loc=lines.loc)
                arguments = [lines.value(item(index)) for index in range(len(kinds[0]))]
            elif not rules.are_numbers(kinds):
                continue
            if function in (min, max) and (len(arguments) > 2 or lines.body):
                result = arguments[0]
                for argument in arguments[1:]:
                    result = lines.call(function, result, argument)
            elif function in rules.ARITHMETIC and any(isinstance(k, types.Boolean) for k in kinds):
                pairs = zip(arguments, kinds, strict=True)
                whole = (
                    lines.call(int, a) if isinstance(k, types.Boolean) else a for a, k in pairs
                )
                result = lines.call(function, *whole)
            elif function in rules.POWERS and self.may_be_fraction(statement, arguments):
                result = lines.call(function, *(lines.call(float, a) for a in arguments))
            else:
                continue
            lines.body.append(ir.Assign(result, statement.target, lines.loc))
            changed = True
        return changed

    def may_be_fraction(self, statement: Any, arguments: Sequence[Any]) -> bool:
        """Whether a power of whole numbers is to be a float. In Python its value decides."""
        kinds = self.kinds(arguments)
        if len(kinds) != 2 or not all(map(rules.is_whole, kinds)):
            return False
        if isinstance(kinds[1], types.Literal):
            return bool(kinds[1].literal_value < 0)
        is_unary = self.is_expression(arguments[1], "unary")
        is_negated = is_unary and self.source(arguments[1]).fn is operator.neg
        return is_negated or not self.is_used_as_whole(statement.target)

    def is_used_as_whole(self, variable: Any) -> bool:
        reached = [variable.name]
        for name in reached:  # which grows
            for statement in self.statements:
                value = statement.value if isinstance(statement, ir.Assign) else None
                if isinstance(statement, ir.SetItem) and statement.index.name == name:
                    return True
                used = value.list_vars() if isinstance(value, ir.Expr) else [value]
                if name not in (v.name for v in used if isinstance(v, ir.Var)):
                    continue
                function, kind = self.operation(statement)[0], self.types.get(statement.target.name)
                is_number = isinstance(kind, types.Float | types.Boolean)
                operation = getattr(value, "op", "phi")
                if function in _NEEDS_WHOLE or operation == "getitem":
                    return True
                if operation == "cast" and not self.is_step:  # a helper returns it
                    return True
                if operation == "call" and function not in _PASSES_ON:
                    if not (function and is_number):
                        return True
                elif not is_number and statement.target.name not in reached:
                    reached.append(statement.target.name)
        return False

    def guard(self, statement: Any, lines: _Lines) -> None:
        function, arguments = self.operation(statement)
        kinds = self.kinds(arguments)
        if cause := self.objection(statement, function, arguments):
            lines.refuse(cause)
        tests = list(rules.tests_of(function, kinds))
        if tests and not rules.are_numbers(kinds):
            # numba fuses array expressions, and would leave the test no array to look at.
            aliases = {argument.name: lines.value(argument) for argument in arguments}
            ir_utils.replace_vars_stmt(statement, aliases)
            arguments = [aliases[argument.name] for argument in arguments]
            self.types.update({alias.name: self.types[name] for name, alias in aliases.items()})
        for test, cause in tests:
            lines.refuse(cause, lines.call(test, *arguments))
        if arguments:
            self.guard_draw(statement.value, lines)
        are_arrays = len(kinds) == 2 and all(getattr(kind, "ndim", 0) for kind in kinds)
        is_in_place = are_arrays and statement.value.op == "inplace_binop"
        if is_in_place and not self.is_expression(arguments[1], "binop"):  # which makes a new array
            statement.value.rhs = lines.call(rules.apart_from, *arguments)
        if other := rules.stand_in(function, kinds):
            statement = ir.Assign(lines.call(other, *arguments), statement.target, lines.loc)
        lines.body.append(statement)
        if function:
            self.guard_result(function, arguments, statement.target, lines)

    def guard_draw(self, call: Any, lines: _Lines) -> None:
        if call.op == "call" and self.is_expression(call.func, "getattr"):
            method = self.source(call.func)
            is_draw = isinstance(self.types.get(method.value.name), types.NumPyRandomGeneratorType)
            if is_draw and method.attr in rules.DRAW_TESTS:
                test, cause = rules.DRAW_TESTS[method.attr]
                lines.refuse(cause, lines.call(test, *call.args, named=call.kws))

    def guard_result(self, function: Any, arguments: list[Any], result: Any, lines: _Lines) -> None:
        kinds = self.kinds(arguments)
        if found := rules.test_of_result(function, kinds, self.types.get(result.name)):
            lines.refuse(found[1], lines.call(found[0], result, arguments[0], arguments[-1]))
        if function in rules.ARITHMETIC and isinstance(self.types.get(result.name), types.Integer):
            for kind in {k for k in kinds if isinstance(k, types.Integer) and k.bitwidth < 64}:
                ends = lines.constant(kind.minval), lines.constant(kind.maxval)
                cause = f"OverflowError: this does not fit in {kind}; use int(...) on its parts"
                lines.refuse(cause, lines.call(rules.is_outside, result, *ends))

    def objection(self, statement: Any, function: Any, arguments: list[Any]) -> str:
        """Why a statement is refused whenever it is reached, if it is."""
        kinds = self.kinds(arguments)
        if function is operator.invert and isinstance(kinds[0], types.Boolean):
            return "in Python, ~True is -2; write `not` for the opposite of a condition"
        # numba takes a constant from 2**63 up as unsigned, and mixes that with others as a float.
        is_whole = function in rules.ARITHMETIC and all(map(rules.is_whole, kinds))
        if is_whole and len({kind.maxval >= 2**63 for kind in kinds}) > 1:
            return rules.TOO_LARGE
        if isinstance(statement, ir.SetAttr) and self.is_parameters(statement.target):
            return f"a parameter cannot be changed; put {statement.attr} in `state`"
        is_write = isinstance(statement, ir.SetItem | ir.StaticSetItem)
        if is_write and self.is_list_parameter(statement.target):
            return "a parameter cannot be changed; put this list in `state`"
        lists = [argument for argument in arguments if self.is_list_parameter(argument)]
        repeats = function is operator.mul and lists and any(map(rules.is_whole, kinds))
        if repeats or (function is operator.add and len(lists) == 2):
            return "in Python this repeats or joins lists; for arithmetic, use np.asarray(...)"
        return ""

    def is_parameters(self, variable: Any) -> bool:
        """Whether it is the step's first argument. A helper may be given the state first."""
        source = self.source(variable)
        return self.is_step and isinstance(source, ir.Arg) and source.index == 0

    def is_list_parameter(self, variable: Any) -> bool:
        is_list = isinstance(self.types.get(variable.name), types.Array)
        is_field = is_list and self.is_expression(variable, "getattr", "static_getitem")
        return is_field and self.is_parameters(self.source(variable).value)

    def heed_interrupts(self) -> None:
        loops = compute_cfg_from_blocks(self.code.blocks).loops()
        for header, loop in loops.items():
            block = self.code.blocks[header]
            items = self.iterated(block) if self.is_innermost(header, loop.body, loops) else None
            kind = items and self.types.get(items.name)
            if not isinstance(kind, types.Array | types.BaseTuple):
                lines = _Lines(block.scope, block.terminator.loc)
                is_range = isinstance(kind, types.RangeType)
                lines.call(heed_interrupts, items if is_range else lines.constant(None))
                block.body[-1:-1] = lines.body

    def is_innermost(self, header: int, body: set[int], loops: Any) -> bool:
        """Whether a loop holds no other, even by way of a helper."""
        calls = (call for label in body for call in self.code.blocks[label].find_exprs("call"))
        helpers = (self.types.get(call.func.name) for call in calls)
        has_helper = any(isinstance(kind, types.Dispatcher) for kind in helpers)
        return not has_helper and body & loops.keys() == {header}

    def iterated(self, header: Any) -> Any:
        """What a `for` loop runs over, given its first block."""
        for turn in header.find_exprs("iternext"):
            if self.is_expression(turn.value, "getiter"):
                return self.source(turn.value).value
        return None
