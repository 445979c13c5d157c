"""Exact, bounded arithmetic. Nothing here runs the text that it is given."""

import ast
import operator
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction

from quoth.document.report import Calculation
from quoth.errors import ToolError

MAX_CHARACTERS = 200
MAX_DIGITS = 100
SHOWN_DIGITS = 12
_ALLOWED = "Use numbers without units or separators, brackets, and + - * / % **."


def calculate(expression: str) -> Calculation:
    """Do exact arithmetic."""
    return Calculation(id="", expression=expression, result=evaluate(expression))


def evaluate(expression: str) -> str:
    """Return the value, which is exact unless its decimals never end."""
    if len(expression) > MAX_CHARACTERS:
        raise ToolError(f"The expression is over {MAX_CHARACTERS} characters. Work in steps.")
    text = expression.strip().replace("^", "**").replace("×", "*").replace("÷", "/")
    try:
        return _spell(_value(ast.parse(text, mode="eval").body, text))
    except ZeroDivisionError:
        raise ToolError("That divides by zero. Check the inputs.") from None
    except (SyntaxError, ValueError, ArithmeticError):
        raise ToolError(f"That is not arithmetic. {_ALLOWED}") from None


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    """A root, as in a yearly rate of growth, has no exact value, and is rounded."""
    if abs(exponent) > 4 * MAX_DIGITS:
        raise ToolError(f"An exponent may be at most {4 * MAX_DIGITS}.")
    if exponent.denominator == 1:
        return base ** int(exponent)
    fine = Context(prec=3 * SHOWN_DIGITS)
    root = fine.power(*(fine.divide(it.numerator, it.denominator) for it in (base, exponent)))
    return Fraction(Context(prec=SHOWN_DIGITS).plus(root))


_OPERATIONS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
}


def _value(node: ast.expr, text: str) -> Fraction:
    match node:
        case ast.Constant(int() | float()):
            # Read from the text, because the parsed float is no longer exact.
            number = Decimal(ast.get_source_segment(text, node) or "")
            _refuse_if(abs(number.adjusted()) > MAX_DIGITS)
            return Fraction(number)
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand, text)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _value(operand, text)
        case ast.BinOp(left, operation, right) if type(operation) in _OPERATIONS:
            value = _OPERATIONS[type(operation)](_value(left, text), _value(right, text))
            _refuse_if(abs(value) > 10**MAX_DIGITS or value.denominator > 10 ** (20 * MAX_DIGITS))
            return value
    raise ValueError(text)


def _refuse_if(too_large: bool) -> None:
    if too_large:
        raise ToolError(f"Numbers are limited to {MAX_DIGITS} digits. Use smaller ones.")


def _spell(value: Fraction) -> str:
    ends = 10**MAX_DIGITS % value.denominator == 0
    digits = 2 * MAX_DIGITS if ends else len(str(abs(int(value)))) + SHOWN_DIGITS
    return f"{Context(prec=digits).divide(value.numerator, value.denominator):f}"
