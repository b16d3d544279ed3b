"""What all stages share. Params, with their getters and setters, come from the Java object."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from pyspark.ml.linalg import Vector
from pyspark.ml.param import Param, TypeConverters
from pyspark.ml.util import JavaMLReadable, JavaMLReader, JavaMLWritable
from pyspark.ml.wrapper import JavaEstimator, JavaModel, JavaParams
from pyspark.sql import DataFrame

from representer._jvm import require_classic, require_jar

if TYPE_CHECKING:
    from py4j.java_gateway import JavaObject
    from typing_extensions import Self

M = TypeVar("M", bound="FunctionModel")


def _to_text(value: object) -> str:
    """Also takes the numbers and lists that the command line spells as text, such as 256,256."""
    if isinstance(value, Sequence | np.ndarray) and not isinstance(value, str):
        return ",".join(map(_to_text, value))
    if isinstance(value, Real) and not isinstance(value, bool):
        return str(value)
    return TypeConverters.toString(value)


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "BooleanParam": TypeConverters.toBoolean,
    "DoubleParam": TypeConverters.toFloat,
    "IntParam": TypeConverters.toInt,
    "LongParam": TypeConverters.toInt,
    "Param": _to_text,
    "StringArrayParam": TypeConverters.toListString,
}


class _Stage(JavaParams, JavaMLWritable, JavaMLReadable[Any]):
    @classmethod
    def read(cls) -> JavaMLReader[Self]:
        require_jar()
        return JavaMLReader(cls)

    @classmethod
    def load(cls, path: str) -> Self:
        return cls.read().load(path)

    def _create_params_from_java(self) -> None:
        assert self._java_obj is not None
        for java in self._java_obj.params():
            converter = _CONVERTERS[java.getClass().getSimpleName()]
            setattr(self, java.name(), Param(self, java.name(), java.doc(), converter))
        self._params = None

    def _assign(self, values: dict[str, Any]) -> Self:
        """None unsets a Param, and so does "auto" for a number."""
        for name, value in values.items():
            if not self.hasParam(name):
                near = get_close_matches(name, [param.name for param in self.params], 1)
                hint = f"did you mean '{near[0]}'?" if near else "see explainParams()"
                raise TypeError(f"{type(self).__name__} has no Param '{name}': {hint}")
            param = self.getParam(name)
            auto = isinstance(value, str) and value == "auto"
            if value is None or (auto and "unset is auto" in param.doc):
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

    if not TYPE_CHECKING:  # ml.pyi declares each accessor.

        def __getattr__(self, attribute: str) -> Callable[..., Any]:
            name = attribute[3:4].lower() + attribute[4:]
            if isinstance(vars(self).get(name), Param):
                if attribute.startswith("get"):
                    return lambda: self.getOrDefault(name)
                if attribute.startswith("set"):
                    return lambda value: self._assign({name: value})
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{attribute}'")


class FunctionModel(_Stage, JavaModel):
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

    def inspect(self, dataset: DataFrame | None = None) -> dict[str, Any]:
        """The keys that `inspect --json` adds to a summary. Data adds ranks and directions."""
        if dataset is None:
            return dict(json.loads(self._to_java().inspect()))
        require_classic(dataset)
        return dict(json.loads(self._to_java().inspect(dataset._jdf)))

    def predict(self, features: Vector | Sequence[float]) -> float:
        """One row's prediction: a number, or the most probable numeric class."""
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


class FunctionEstimator(_Stage, JavaEstimator[M]):
    """Minimises the mean loss plus regParam times a norm, and tunes whatever is left unset."""

    _model: type[M]

    def __init__(self, **params: Any) -> None:
        # PySpark's __del__ needs these fields, even after a refusal.
        super().__init__()
        require_jar()
        wrapped = self._model.__name__.removesuffix("Model")
        self._java_obj = self._new_java_obj(f"representer.ml.{wrapped}", self.uid)
        self._create_params_from_java()
        self._transfer_params_from_java()
        self._assign(params)

    if not TYPE_CHECKING:  # ml.pyi declares each estimator's keywords.

        def setParams(self, **params: Any) -> Self:
            return self._assign(params)

    def _create_model(self, java_model: JavaObject) -> M:
        return self._model(java_model)

    def _fit(self, dataset: DataFrame) -> M:
        require_classic(dataset)
        return super()._fit(dataset)
