package representer.model.internal;

import java.util.Map;

/** A fitted function as it is saved: a kind, a few words and named arrays. */
public record Stored(String kind, Map<String, String> fields, Map<String, Npy> arrays) {
  /** Rebuilds the function. Each kind of function has one line here. */
  FittedFunction restore() {
    return switch (kind) {
      case Constant.KIND -> Constant.restore(this);
      case KernelExpansion.KIND -> KernelExpansion.restore(this);
      case PiecewisePolynomial.KIND -> PiecewisePolynomial.restore(this);
      case ThinPlate.KIND -> ThinPlate.restore(this);
      case WaveletCurve.KIND -> WaveletCurve.restore(this);
      case AtomExpansion.KIND -> AtomExpansion.restore(this);
      case Network.KIND -> Network.restore(this);
      default -> throw new IllegalArgumentException("this release has no function of kind " + kind);
    };
  }

  String field(String name) {
    return required(fields, name);
  }

  Npy array(String name) {
    return required(arrays, name);
  }

  private static <T> T required(Map<String, T> entries, String name) {
    T value = entries.get(name);
    if (value == null) {
      throw new IllegalArgumentException("its function has no " + name);
    }
    return value;
  }
}
