"""What all stages share. `representer.ml` declares their Params."""

from __future__ import annotations

import inspect
import json
import textwrap
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import wraps
from numbers import Real
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar, cast

import numpy as np
from pyspark.ml.linalg import Vector
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.util import JavaMLReadable, JavaMLReader, JavaMLWritable
from pyspark.ml.wrapper import JavaEstimator, JavaModel, JavaParams
from pyspark.sql import DataFrame

from representer._jvm import require_classic, require_jar

if TYPE_CHECKING:
    from py4j.java_gateway import JavaObject
    from typing_extensions import Self

T = TypeVar("T")
M = TypeVar("M", bound="FunctionModel")
S = TypeVar("S", bound="Stage")
Init = TypeVar("Init", bound=Callable[..., None])
Keywords = ParamSpec("Keywords")


def to_text(value: object) -> str:
    """Also takes the numbers and lists that the command line spells as text, such as 256,256."""
    if isinstance(value, Sequence | np.ndarray) and not isinstance(value, str):
        return ",".join(map(to_text, value))
    if isinstance(value, Real) and not isinstance(value, bool):
        return str(value)
    return TypeConverters.toString(value)


class Declared(Param[T]):
    """A Param with its default. If `auto` is true, it is a number that the fit can choose."""

    def __init__(
        self,
        name: str,
        convert: Callable[[Any], T],
        doc: str,
        default: T | None = None,
        auto: bool = False,
    ) -> None:
        super().__init__(Params._dummy(), name, doc, convert)
        self.default = default
        self.auto = auto


def keywords(init: Init) -> Init:
    """Gives a body to an estimator's constructor, which only declares its keywords."""

    @wraps(init)
    def construct(self: FunctionEstimator[Any], **params: Any) -> None:
        FunctionEstimator.__init__(self)
        self._assign(params)

    return cast(Init, construct)


def set_params(
    init: Callable[Concatenate[S, Keywords], None],
) -> Callable[Concatenate[S, Keywords], S]:
    """Returns a setParams that has the constructor's keywords."""

    def setParams(self: S, /, **params: Any) -> S:
        """Sets these Params, and leaves the others as they are."""
        return self._assign(params)

    signature = inspect.signature(init).replace(return_annotation="Self")
    vars(setParams)["__signature__"] = signature
    return cast("Callable[Concatenate[S, Keywords], S]", setParams)


class Stage(JavaParams, JavaMLWritable, JavaMLReadable[Any]):
    def __init__(self, *java_obj: JavaObject | None) -> None:
        super().__init__(*java_obj)
        declared = (param for param in self.params if isinstance(param, Declared))
        self._setDefault(**{p.name: p.default for p in declared if p.default is not None})

    @classmethod
    def read(cls) -> JavaMLReader[Self]:
        require_jar()
        return JavaMLReader(cls)

    @classmethod
    def load(cls, path: str) -> Self:
        return cls.read().load(path)

    def _create_params_from_java(self) -> None:
        """They are all declared."""

    def _assign(self, values: dict[str, Any]) -> Self:
        """None unsets a Param, and so does "auto" for a number."""
        for name, value in values.items():
            if not self.hasParam(name):
                near = get_close_matches(name, [param.name for param in self.params], 1)
                hint = f"did you mean '{near[0]}'?" if near else "see explainParams()"
                raise TypeError(f"{type(self).__name__} has no Param '{name}': {hint}")
            param = self.getParam(name)
            auto = isinstance(value, str) and value == "auto"
            if value is None or (auto and isinstance(param, Declared) and param.auto):
                self.clear(param)
                continue
            try:
                converted = param.typeConverter(value)
            except TypeError as wrong:
                raise TypeError(f"{name}: {wrong}") from None
            # Making the pair checks the range.
            self._make_java_param_pair(param, converted)
            self._set(**{name: converted})
        return self


class FunctionModel(Stage, JavaModel):
    """A fitted function."""

    def __init__(self, java_model: JavaObject | None = None) -> None:
        super().__init__(java_model)
        if java_model is not None:
            self._transfer_params_from_java()

    @property
    def summary(self) -> dict[str, Any]:
        """What the fit reached and chose, with the keys of `fit --json`."""
        return dict(json.loads(self._call_java("summary").toJson()))

    @property
    def numFeatures(self) -> int:
        """The number of features, once the columns are encoded."""
        return int(self._call_java("numFeatures"))

    @property
    def classes(self) -> list[str]:
        """The label's values in ascending order; none for regression."""
        return list(self._to_java().classes())

    @property
    def explanationMethod(self) -> str:
        """Whether the contributions that `explain` adds are exact or sampled."""
        return str(self._call_java("explanationMethod"))

    def inspect(self, dataset: DataFrame | None = None) -> dict[str, Any]:
        """The keys that `inspect --json` adds to a summary. Data adds ranks and directions."""
        if dataset is None:
            return dict(json.loads(self._to_java().inspect()))
        require_classic(dataset)
        return dict(json.loads(self._to_java().inspect(dataset._jdf)))

    def predict(self, features: Vector | Sequence[float]) -> float:
        """One row's prediction: a number, for one unit of any exposure, or a numeric class."""
        return float(self._call_java("predict", TypeConverters.toVector(features)))

    def predictRaw(self, features: Vector | Sequence[float]) -> Vector:
        """One row's score for each class or, for regression, its prediction of each label."""
        scores: Vector = self._call_java("predictRaw", TypeConverters.toVector(features))
        return scores

    def predictProbability(self, features: Vector | Sequence[float]) -> Vector:
        """One row's probability of each class."""
        vector = TypeConverters.toVector(features)
        probabilities: Vector = self._call_java("predictProbability", vector)
        return probabilities

    def _transform(self, dataset: DataFrame) -> DataFrame:
        require_classic(dataset)
        return super()._transform(dataset)


class FunctionEstimator(Stage, JavaEstimator[M]):
    """Minimises the mean loss plus regParam times a norm, and tunes whatever is left unset."""

    _model: type[M]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        lines = [inspect.cleandoc(cls.__doc__ or ""), "", "Parameters", "----------"]
        for name, param in inspect.getmembers(cls, lambda member: isinstance(member, Declared)):
            lines.append(name if param.default is None else f"{name} : default {param.default!r}")
            lines.append(textwrap.indent(textwrap.fill(param.doc), "    "))
        cls.__doc__ = "\n".join(lines)

    def __init__(self) -> None:
        # PySpark's __del__ needs these fields, even after a refusal.
        super().__init__()
        require_jar()
        wrapped = self._model.__name__.removesuffix("Model")
        self._java_obj = self._new_java_obj(f"representer.ml.{wrapped}", self.uid)

    def _create_model(self, java_model: JavaObject) -> M:
        return self._model(java_model)

    def _fit(self, dataset: DataFrame) -> M:
        require_classic(dataset)
        return super()._fit(dataset)
