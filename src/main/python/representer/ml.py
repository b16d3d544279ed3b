"""Spark ML stages. Each wraps the Java class of the same name, and has its Params."""

from representer._stage import FunctionEstimator, FunctionModel


class KernelMachineModel(FunctionModel):
    """The function that a `KernelMachine` fitted."""


class KernelMachine(FunctionEstimator[KernelMachineModel]):
    """A kernel machine: exact, Nystrom or random features."""

    _model = KernelMachineModel


class DictionaryLassoModel(FunctionModel):
    """The function that a `DictionaryLasso` fitted."""


class DictionaryLasso(FunctionEstimator[DictionaryLassoModel]):
    """The lasso over a dictionary of atoms."""

    _model = DictionaryLassoModel


class SplineModel(FunctionModel):
    """The function that a `Spline` fitted."""


class Spline(FunctionEstimator[SplineModel]):
    """A smoothing, thin-plate or locally adaptive spline."""

    _model = SplineModel


class WaveletShrinkageModel(FunctionModel):
    """The function that a `WaveletShrinkage` fitted."""


class WaveletShrinkage(FunctionEstimator[WaveletShrinkageModel]):
    """Wavelet shrinkage of a signal."""

    _model = WaveletShrinkageModel


class SparseMeasureModel(FunctionModel):
    """The function that a `SparseMeasure` fitted."""


class SparseMeasure(FunctionEstimator[SparseMeasureModel]):
    """Frank-Wolfe over measures: a shallow network that chooses its own width."""

    _model = SparseMeasureModel


class ReluNetworkModel(FunctionModel):
    """The function that a `ReluNetwork` fitted."""


class ReluNetwork(FunctionEstimator[ReluNetworkModel]):
    """A ReLU network with weight decay."""

    _model = ReluNetworkModel
