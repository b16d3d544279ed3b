package representer.model.internal;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import representer.feature.Embedding;
import representer.linalg.Vectors;
import representer.store.Npy;

/**
 * How large a row's errors are likely to be, beside the mean row's. Its log is a sum of curves,
 * each of one of {@link Residuals#scaleInputs}.
 */
public record ErrorScale(List<Curve> curves) implements Serializable {
  public static final ErrorScale CONSTANT = new ErrorScale(List.of());

  private static final int COLUMNS = 4;

  /** A broken line, which is level beyond its knots. */
  public record Curve(int label, int input, double[] knots, double[] values)
      implements Serializable {
    double at(double[] inputs) {
      double position = Embedding.position(knots, inputs[input]);
      int piece = Math.min((int) position, knots.length - 2);
      return values[piece] + (position - piece) * (values[piece + 1] - values[piece]);
    }
  }

  public boolean isConstant() {
    return curves.isEmpty();
  }

  /** Returns the scale of each label. */
  public double[] at(double[] inputs, int labels) {
    double[] logs = new double[labels];
    curves.forEach(curve -> logs[curve.label()] += curve.at(inputs));
    return Arrays.stream(logs).map(Math::exp).toArray();
  }

  /** Returns a row for each knot: the label, the input, the knot and the curve's value. */
  Npy toArray() {
    DoubleStream.Builder all = DoubleStream.builder();
    for (Curve curve : curves) {
      for (int k = 0; k < curve.knots().length; k++) {
        all.add(curve.label()).add(curve.input()).add(curve.knots()[k]).add(curve.values()[k]);
      }
    }
    return new Npy(all.build().toArray(), COLUMNS);
  }

  static ErrorScale of(Npy array) {
    Map<List<Integer>, List<double[]>> byCurve = new LinkedHashMap<>();
    IntStream.range(0, array.rows())
        .mapToObj(row -> Vectors.row(array.values(), row, COLUMNS))
        .forEach(
            row ->
                byCurve
                    .computeIfAbsent(List.of((int) row[0], (int) row[1]), key -> new ArrayList<>())
                    .add(row));
    List<Curve> curves = new ArrayList<>();
    byCurve.forEach(
        (key, rows) ->
            curves.add(
                new Curve(
                    key.get(0),
                    key.get(1),
                    rows.stream().mapToDouble(row -> row[2]).toArray(),
                    rows.stream().mapToDouble(row -> row[3]).toArray())));
    return new ErrorScale(curves);
  }
}
