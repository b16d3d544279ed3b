package representer.method.sparse.lasso;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import representer.fit.Fits;
import representer.model.internal.Fitted;
import representer.model.internal.Term;
import representer.rows.SparseToys;
import representer.rows.Toy;

/** Short ways to fit a lasso and read it. */
final class Lassos {
  private Lassos() {}

  static Fitted fit(Toy toy, String options) {
    return Fits.fit(new LassoMethod(), toy.table(), options);
  }

  /** Takes a table whose first columns are the features. */
  static Toy table(double[][] rows, int width, int labels) {
    return Toy.of(
        Arrays.stream(rows).map(row -> Arrays.copyOf(row, width)).toArray(double[][]::new),
        Arrays.stream(rows)
            .map(row -> Arrays.copyOfRange(row, width, width + labels))
            .toArray(double[][]::new),
        0);
  }

  /** Returns a table that needs a working set even when it is sparse, as one label would not. */
  static Toy wideWithTwoLabels() {
    Toy toy = SparseToys.of(200, 300, 0, 1);
    return toy.withY(i -> new double[] {toy.y()[i][0], toy.x()[i][3]});
  }

  static double[] numbers(String line, String separator, int from, int to) {
    return Arrays.stream(line.split(separator, -1), from, to)
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  /**
   * Returns a linear model's intercept and then each feature's coefficients, in the user's units.
   */
  static double[] coefficients(Fitted fitted) {
    Map<String, List<Double>> terms =
        fitted.function().terms(fitted.units()).stream()
            .collect(Collectors.toMap(Term::atom, Term::coefficients));
    List<Double> zeros = Collections.nCopies(fitted.function().outputs(), 0.0);
    return Stream.concat(Stream.of(Term.INTERCEPT), fitted.columns().features().stream())
        .flatMap(name -> terms.getOrDefault(name, zeros).stream())
        .mapToDouble(Double::doubleValue)
        .toArray();
  }

  static double detail(Fitted fitted, String key) {
    return ((Number) fitted.summary().details().get(key)).doubleValue();
  }

  /** Returns one statistic at each step of the path. */
  static double[] path(Fitted fitted, String key) {
    return ((List<?>) fitted.summary().details().get("path"))
        .stream()
            .mapToDouble(step -> ((Number) ((Map<?, ?>) step).get(key)).doubleValue())
            .toArray();
  }
}
