package representer.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import representer.fit.Fits;
import representer.linalg.Vectors;
import representer.model.internal.Fitted;
import representer.model.internal.FittedFunction;
import representer.rows.Toy;
import representer.rows.stats.Scaling;
import representer.store.Stored;
import representer.table.CellRules;
import representer.table.Columns;
import representer.table.Input;

/** Models whose function is a given formula of the unscaled features. */
public final class Formulas {
  private Formulas() {}

  public static Toy toy(double[][] x) {
    return Toy.of(
        x, Arrays.stream(x).map(row -> new double[] {row[0]}).toArray(double[][]::new), 0);
  }

  /** The inputs, if any, describe the first features. */
  public static Fitted model(Toy toy, List<Input> inputs, ToDoubleFunction<double[]> formula) {
    Fitted fitted = Fits.fit("lasso", toy, "lambda=1");
    List<String> features = new ArrayList<>();
    inputs.forEach(input -> features.addAll(input.features()));
    IntStream.range(features.size(), toy.x()[0].length).forEach(j -> features.add("x" + j));
    return new Fitted(
        new Columns(features, List.of("y"), List.of(), false, inputs, CellRules.USUAL),
        fitted.scaling(),
        new Formula(fitted.scaling(), formula),
        fitted.settings(),
        fitted.summary(),
        fitted.provenance());
  }

  private record Formula(Scaling scaling, ToDoubleFunction<double[]> formula)
      implements FittedFunction {
    @Override
    public int outputs() {
      return 1;
    }

    @Override
    public double[] at(double[] x) {
      double[] own = new double[x.length];
      Arrays.setAll(own, j -> scaling.centres()[j] + scaling.spreads()[j] * x[j]);
      return new double[] {formula.applyAsDouble(own)};
    }

    @Override
    public double[] atAll(double[] x, int rows) {
      return IntStream.range(0, rows)
          .mapToDouble(i -> at(Vectors.row(x, i, x.length / rows))[0])
          .toArray();
    }

    @Override
    public double[] jacobian(double[] x) {
      return IntStream.range(0, x.length)
          .mapToDouble(
              j -> {
                double[] up = x.clone();
                up[j] += 1e-6;
                return (at(up)[0] - at(x)[0]) / 1e-6;
              })
          .toArray();
    }

    @Override
    public Stored store() {
      throw new UnsupportedOperationException();
    }
  }
}
