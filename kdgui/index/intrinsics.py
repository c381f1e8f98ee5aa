"""The machine-level forms of the functions in `lanes`.

They are written as LLVM vector operations, which LLVM maps to whatever the processor has: AVX-512, AVX2 or NEON.
numba vectorises long loops by itself, but a leaf is too short for that to pay.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from kdgui.index import lanes
from kdgui.index.lanes import LANES, ORDER_LANES

DOUBLE, WORD, LANE_NUMBER = ir.DoubleType(), ir.IntType(64), ir.IntType(32)


class LanesType(types.Type):
    def __init__(self, element: Any) -> None:
        super().__init__(f"Lanes({element})")
        self.element = element


@register_model(LanesType)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: LanesType) -> None:
        super().__init__(manager, numba_type, ir.VectorType(manager.lookup(numba_type.element).get_value_type(), LANES))


VECTOR, COARSE = LanesType(types.float64), LanesType(types.float32)
FLOAT, INTEGER, ARRAY = types.Float, types.Integer, types.Array


def _lowers(function: Any, result: Any, *accepted: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Register the code for `function` on the `accepted` types. Arrays reach it as pointers, integers as words."""

    def register(generate: Callable[..., Any]) -> Callable[..., Any]:
        class Typer(AbstractTemplate):
            def generic(self, given: Any, keywords: Any) -> Any:
                fits = len(given) == len(accepted) and all(map(isinstance, given, accepted))
                return result(*given) if fits and all(getattr(each, "layout", "C") == "C" for each in given) else None

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def plain(value: Any, numba_type: Any) -> Any:
                if isinstance(numba_type, ARRAY):
                    return context.make_array(numba_type)(context, builder, value).data
                if isinstance(numba_type, INTEGER):
                    return context.cast(builder, value, numba_type, types.int64)
                return value

            return generate(builder, *map(plain, values, signature.args))

        infer_global(function)(Typer)
        lower_builtin(function, *accepted)(lower)
        return generate

    return register


def _spread(builder: Any, value: Any, width: int = LANES) -> Any:
    blank = ir.Constant(ir.VectorType(value.type, width), ir.Undefined)
    single = builder.insert_element(blank, value, LANE_NUMBER(0))
    return builder.shuffle_vector(single, blank, ir.Constant(ir.VectorType(LANE_NUMBER, width), None))


def _address(builder: Any, data: Any, start: Any, element: Any, width: int) -> Any:
    return builder.bitcast(builder.gep(data, [start]), ir.VectorType(element, width).as_pointer())


def _halves(builder: Any, vector: Any) -> list[Any]:
    half = vector.type.count // 2
    picks = (ir.Constant(ir.VectorType(LANE_NUMBER, half), list(range(start, start + half))) for start in (0, half))
    return [builder.shuffle_vector(vector, vector, pick) for pick in picks]


def _as_bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), WORD)


@_lowers(lanes.load, VECTOR, ARRAY, INTEGER)
def _load(builder: Any, data: Any, start: Any, element: Any = DOUBLE, width: int = LANES) -> Any:
    return builder.load(_address(builder, data, start, element, width), align=4)


@_lowers(lanes.store, types.none, ARRAY, INTEGER, LanesType)
def _store(builder: Any, data: Any, start: Any, vector: Any) -> Any:
    builder.store(vector, _address(builder, data, start, DOUBLE, LANES), align=8)
    return cgutils.voidptr_t(None)


@_lowers(lanes.prefetch, types.none, ARRAY, INTEGER)
def _prefetch(builder: Any, data: Any, index: Any) -> Any:
    signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, LANE_NUMBER, LANE_NUMBER, LANE_NUMBER])
    for_reading, keep_close, as_data = LANE_NUMBER(0), LANE_NUMBER(3), LANE_NUMBER(1)
    address = builder.bitcast(builder.gep(data, [index]), cgutils.voidptr_t)
    prefetch = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(prefetch, [address, for_reading, keep_close, as_data])
    return cgutils.voidptr_t(None)


@_lowers(lanes.first_lanes, VECTOR, LanesType, INTEGER, FLOAT)
def _first_lanes(builder: Any, vector: Any, count: Any, other: Any) -> Any:
    numbers = ir.Constant(ir.VectorType(LANE_NUMBER, LANES), list(range(LANES)))
    kept = builder.icmp_signed("<", numbers, _spread(builder, builder.trunc(count, LANE_NUMBER)))
    return builder.select(kept, vector, _spread(builder, other))


@_lowers(lanes.one_if_at_most, VECTOR, LanesType, LanesType)
def _one_if_at_most(builder: Any, vector: Any, limits: Any) -> Any:
    one, zero = (_spread(builder, DOUBLE(value)) for value in (1, 0))
    return builder.select(builder.fcmp_ordered("<=", vector, limits), one, zero)


@_lowers(lanes.first_half_below, types.int64, LanesType, FLOAT)
def _first_half_below(builder: Any, vector: Any, limit: Any) -> Any:
    half, _ = _halves(builder, vector)
    return _as_bits(builder, builder.fcmp_ordered("<", half, _spread(builder, limit, LANES // 2)))


@_lowers(lanes.before, types.int64, ARRAY, ARRAY, INTEGER, FLOAT, INTEGER)
def _before(builder: Any, values: Any, keys: Any, start: Any, value: Any, key: Any) -> Any:
    others, value = _load(builder, values, start, DOUBLE, ORDER_LANES), _spread(builder, value, ORDER_LANES)
    older = builder.icmp_signed("<", _load(builder, keys, start, WORD, ORDER_LANES), _spread(builder, key, ORDER_LANES))
    # A choice between numbers, because without AVX-512 each mask that is combined has to be packed first.
    tying = builder.select(older, value, _spread(builder, DOUBLE(math.nan), ORDER_LANES))
    wins_tie = builder.fcmp_ordered("==", others, tying)
    return _as_bits(builder, builder.or_(builder.fcmp_ordered("<", others, value), wins_tie))


@_lowers(abs, VECTOR, LanesType)
def _abs(builder: Any, vector: Any) -> Any:
    signature = ir.FunctionType(vector.type, [vector.type])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.fabs.v{LANES}f64"), [vector])


@_lowers(lanes.multiply_add, COARSE, LanesType, LanesType, FLOAT)
def _multiply_add(builder: Any, total: Any, vector: Any, factor: Any) -> Any:
    fusable = ("contract",)
    return builder.fadd(total, builder.fmul(vector, _spread(builder, factor), flags=fusable), flags=fusable)


@_lowers(lanes.choose, types.float64, types.Boolean, FLOAT, FLOAT)
def _choose(builder: Any, condition: Any, first: Any, second: Any) -> Any:
    # LLVM turns a choice between floats back into a branch, but leaves one between words alone.
    return builder.bitcast(
        builder.select(condition, *(builder.bitcast(each, WORD) for each in (first, second))), DOUBLE
    )


def _register_arithmetic(function: Any, instruction: str) -> None:
    def generate(builder: Any, vector: Any, other: Any) -> Any:
        return getattr(builder, instruction)(vector, other if other.type == vector.type else _spread(builder, other))

    _lowers(function, VECTOR, LanesType, LanesType)(generate)
    _lowers(function, VECTOR, LanesType, FLOAT)(generate)


def _register_extreme(pairwise: Any, overall: Any, comparison: str) -> None:
    def choose(builder: Any, first: Any, second: Any) -> Any:
        return builder.select(builder.fcmp_ordered(comparison, first, second), first, second)

    def fold(builder: Any, vector: Any) -> Any:
        while vector.type.count > 1:
            vector = choose(builder, *_halves(builder, vector))
        return builder.extract_element(vector, LANE_NUMBER(0))

    _lowers(pairwise, VECTOR, LanesType, LanesType)(choose)
    _lowers(pairwise, types.float64, FLOAT, FLOAT)(choose)
    _lowers(overall, types.float64, LanesType)(fold)


def _register_comparison(function: Any, comparison: str) -> None:
    @_lowers(function, types.int64, LanesType, FLOAT)
    def generate(builder: Any, vector: Any, limit: Any) -> Any:
        return _as_bits(builder, builder.fcmp_ordered(comparison, vector, _spread(builder, limit)))


_register_arithmetic(operator.add, "fadd")
_register_arithmetic(operator.sub, "fsub")
_register_arithmetic(operator.mul, "fmul")
_register_extreme(lanes.larger, lanes.greatest, ">")
_register_extreme(lanes.smaller, lanes.least, "<")
_register_comparison(lanes.at_most, "<=")
_register_comparison(lanes.below, "<")
_lowers(lanes.filled, VECTOR, FLOAT)(_spread)
_lowers(lanes.load_coarse, COARSE, ARRAY, INTEGER)(
    lambda builder, data, start: _load(builder, data, start, ir.FloatType())
)
_lowers(lanes.widened, VECTOR, LanesType)(lambda builder, vector: builder.fpext(vector, ir.VectorType(DOUBLE, LANES)))
_lowers(lanes.count_bits, types.int64, INTEGER)(lambda builder, bits: builder.ctpop(bits))
_lowers(lanes.lowest_bit, types.int64, INTEGER)(lambda builder, bits: builder.cttz(bits, cgutils.true_bit))
_lowers(lanes.unsigned, types.uint64, INTEGER)(lambda builder, index: index)
_lowers(lanes.signed, types.int64, INTEGER)(lambda builder, index: index)
