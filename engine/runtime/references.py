"""Teaching Numba to pass a named tuple by its address. Only the compiler imports this.

An agent is some three hundred machine words. Passed by value, each of them is spelt out at every call of every helper,
which is most of the time that compiling takes. Once the helpers are inlined, the machine code is the same either way.
"""

# Numba's extension interface has no types.
# mypy: disable-error-code="no-untyped-call, untyped-decorator, override, attr-defined"

import zlib
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_getattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_builtin, models, register_model, type_callable

from engine.runtime.training_loop import by_reference


class Reference(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        # Short, since the name is part of that of every function which takes one.
        super().__init__(f"&{target.instance_class.__name__}{zlib.crc32(target.name.encode()):x}")

    @property
    def key(self) -> Any:
        return self.target

    def member(self, name: str) -> Any:
        """A tuple within it is known by its address too."""
        member = self.target[self.target.fields.index(name)]
        return Reference(member) if isinstance(member, types.BaseNamedTuple) else member


@register_model(Reference)
class _Address(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: Reference) -> None:
        super().__init__(manager, reference, manager.lookup(reference.target).get_value_type().as_pointer())


@infer_getattr
class _Members(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:
        return reference.member(name) if name in reference.target.fields else None


@lower_getattr_generic(Reference)
def _read_member(context: Any, builder: Any, reference: Reference, address: Any, name: str) -> Any:
    place = cgutils.gep_inbounds(builder, address, 0, reference.target.fields.index(name))
    return place if isinstance(reference.member(name), Reference) else builder.load(place)


@type_callable(by_reference)
def _type_of_reference(context: Any) -> Any:
    return lambda part: Reference(part)


@lower_builtin(by_reference, types.BaseNamedTuple)
def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return cgutils.alloca_once_value(builder, arguments[0])
