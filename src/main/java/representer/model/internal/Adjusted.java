package representer.model.internal;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import representer.feature.ColumnWarp;
import representer.feature.Transform;
import representer.feature.Warp;
import representer.space.Units;
import representer.store.Stored;

/** A function whose outputs go through a warp, which clips or calibrates them. */
public record Adjusted(FittedFunction function, Warp warp) implements FittedFunction {
  static final String KIND = "adjusted";

  static Adjusted restore(Stored stored) {
    return new Adjusted(
        stored.part("function", FittedFunction.class), stored.part("warp", Warp.class));
  }

  @Override
  public Stored store() {
    return new Stored(KIND, Map.of(), Map.of(), Map.of("function", function, "warp", warp));
  }

  @Override
  public int outputs() {
    return function.outputs();
  }

  @Override
  public double[] at(double[] x) {
    return warp.apply(function.at(x), 1);
  }

  @Override
  public double[] atAll(double[] x, int rows) {
    return warp.apply(function.atAll(x, rows), rows);
  }

  @Override
  public double[] jacobian(double[] x) {
    return jacobians(x, 1);
  }

  @Override
  public double[] jacobians(double[] x, int rows) {
    double[] f = function.atAll(x, rows);
    double[] jacobians = function.jacobians(x, rows);
    int width = x.length / rows;
    for (int at = 0; at < f.length; at++) {
      double slope = warp.slopeAt(at % outputs(), f[at]);
      for (int k = at * width; k < (at + 1) * width; k++) {
        jacobians[k] *= slope;
      }
    }
    return jacobians;
  }

  @Override
  public List<ColumnWarp> warps(Units units) {
    return function.warps(units);
  }

  @Override
  public int heldRows() {
    return function.heldRows();
  }

  @Override
  public FittedFunction withNetworks(
      List<Transform> before, BiFunction<List<Transform>, Network, Network> change) {
    return new Adjusted(function.withNetworks(before, change), warp);
  }

  @Override
  public FittedFunction afterTransforms() {
    return function.afterTransforms();
  }
}
