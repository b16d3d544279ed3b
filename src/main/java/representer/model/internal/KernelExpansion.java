package representer.model.internal;

import java.util.Map;
import java.util.TreeMap;
import representer.linalg.Arena;
import representer.linalg.Matrix;
import representer.linalg.Precision;
import representer.linalg.Products;
import representer.linalg.Vectors;
import representer.space.FeatureMap;
import representer.space.FourierFeatures;
import representer.space.KernelSections;
import representer.space.KernelSpec;
import representer.space.Metric;

/**
 * f(x) = intercept + coefficients . features(T x), for kernel sections or random features.
 *
 * @param coefficients one row an output
 */
public record KernelExpansion(
    KernelSpec kernel,
    Metric metric,
    FeatureMap features,
    double[] coefficients,
    double[] intercept)
    implements FittedFunction {

  static final String KIND = "kernel";

  private static final int TILE_ROWS = 32;

  public KernelExpansion {
    int width = features.width();
    if (coefficients.length != intercept.length * features.size()
        || !(metric.isIdentity() || metric.matrix().length == width * width)) {
      throw new IllegalArgumentException("the parts of a kernel expansion do not agree");
    }
  }

  static KernelExpansion restore(Stored stored) {
    KernelSpec kernel = KernelSpec.parse(stored.field("kernel"));
    Npy coefficients = stored.array("coefficients");
    Npy frequencies = stored.arrays().get("frequencies");
    Npy metric = stored.arrays().get("metric");
    FeatureMap features =
        frequencies == null
            ? new KernelSections(
                kernel.build(), stored.array("centres").values(), stored.array("centres").columns())
            : new FourierFeatures(
                frequencies.values(), frequencies.columns(), coefficients.columns());
    return new KernelExpansion(
        kernel,
        metric == null ? Metric.identity() : new Metric(metric.values()),
        features,
        coefficients.values(),
        stored.array("intercept").values());
  }

  @Override
  public Stored store() {
    int width = features.width();
    Map<String, Npy> arrays = new TreeMap<>();
    arrays.put("coefficients", new Npy(coefficients, features.size()));
    arrays.put("intercept", new Npy(intercept, outputs()));
    if (features instanceof FourierFeatures fourier) {
      arrays.put("frequencies", new Npy(fourier.frequencies(), width));
    } else {
      arrays.put("centres", new Npy(((KernelSections) features).centres(), width));
    }
    if (!metric.isIdentity()) {
      arrays.put("metric", new Npy(metric.matrix(), width));
    }
    return new Stored(KIND, Map.of("kernel", kernel.toString()), arrays);
  }

  @Override
  public int outputs() {
    return intercept.length;
  }

  @Override
  public double[] at(double[] x) {
    double[] values = features.at(metric.applyToPoint(x));
    double[] f = intercept.clone();
    for (int c = 0; c < f.length; c++) {
      f[c] += Vectors.dot(coefficients, c * values.length, values, 0, values.length);
    }
    return f;
  }

  @Override
  public double[] atAll(double[] x, int rows) {
    double[] mapped = metric.apply(x);
    double[] f = new double[rows * outputs()];
    try (Arena arena = new Arena()) {
      Matrix weights = arena.copyOf(Precision.DOUBLE, coefficients, outputs(), features.size());
      Matrix tile = arena.matrix(Precision.DOUBLE, TILE_ROWS, features.size());
      Matrix sums = arena.matrix(Precision.DOUBLE, TILE_ROWS, outputs());
      FeatureMap.Tiler tiler = features.tiler(arena, Precision.DOUBLE, TILE_ROWS);
      for (int from = 0; from < rows; from += TILE_ROWS) {
        int count = Math.min(TILE_ROWS, rows - from);
        tiler.fill(mapped, from, tile.rowRange(0, count));
        Products.multiply(
            1, tile.rowRange(0, count), false, weights, true, 0, sums.rowRange(0, count));
        sums.rowRange(0, count).readAll(f, from * outputs());
      }
    }
    for (int i = 0; i < f.length; i++) {
      f[i] += intercept[i % outputs()];
    }
    return f;
  }

  @Override
  public double[] jacobian(double[] x) {
    int width = x.length;
    int size = features.size();
    double[] slopes = Vectors.transpose(features.gradients(metric.applyToPoint(x)), size, width);
    double[] jacobian = new double[outputs() * width];
    double[] gradient = new double[width];
    for (int c = 0; c < outputs(); c++) {
      for (int k = 0; k < width; k++) {
        gradient[k] = Vectors.dot(coefficients, c * size, slopes, k * size, size);
      }
      System.arraycopy(metric.applyToPoint(gradient), 0, jacobian, c * width, width);
    }
    return jacobian;
  }
}
