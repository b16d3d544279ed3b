package representer.model.internal;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import representer.feature.DateCycles.Clock;
import representer.linalg.Vectors;
import representer.space.additive.Axis;
import representer.space.additive.Effect;
import representer.space.additive.Grid;
import representer.store.Npy;
import representer.store.Stored;

/**
 * A sum of tabulated effects.
 *
 * @param columns the name of the column that each variable comes from
 * @param effects the intercept, an effect for each variable in turn, and then any pairs
 * @param values for each output, at their nodes
 * @param weights the training weight at each node; a row between knots is shared between them
 */
public record AdditiveFunction(
    List<Variable> variables,
    List<String> columns,
    Grid effects,
    double[][] values,
    double[] weights,
    int heldRows)
    implements FittedFunction {
  static final String KIND = "additive";

  /** By their numbers in a saved model. */
  private static final List<Axis.Kind> AXIS_KINDS =
      List.of(Axis.Kind.OPEN, Axis.Kind.CLAMPED, Axis.Kind.LEVELS);

  public AdditiveFunction {
    if (weights.length != effects.size()
        || Arrays.stream(values).anyMatch(each -> each.length != effects.size())
        || IntStream.range(0, variables.size())
            .anyMatch(v -> effects.effect(v + 1).first().variable() != v)) {
      throw new IllegalArgumentException("the parts of an additive function do not agree");
    }
  }

  static AdditiveFunction restore(Stored stored) {
    Npy scales = stored.array("variables");
    List<Variable> variables = new ArrayList<>();
    List<String> columns = new ArrayList<>();
    for (int v = 0; v < scales.rows(); v++) {
      double[] row = Vectors.row(scales.values(), v, 4);
      ZoneId zone = ZoneId.of(stored.field("zone" + v));
      variables.add(
          new Variable(
              Variable.Kind.valueOf(stored.field("kind" + v)),
              new Clock((int) row[0], row[1], row[2], row[3], zone)));
      columns.add(stored.field("column" + v));
    }
    List<Axis> axes = new ArrayList<>();
    double[] shapes = stored.array("axes").values();
    for (int at = 0, from = 0; at < shapes.length; from += (int) shapes[at + 2], at += 3) {
      int to = from + (int) shapes[at + 2];
      double[] knots = Arrays.stream(stored.array("knots").values(), from, to).toArray();
      axes.add(new Axis((int) shapes[at], AXIS_KINDS.get((int) shapes[at + 1]), knots));
    }
    Npy values = stored.array("values");
    return new AdditiveFunction(
        variables,
        columns,
        new Grid(
            IntStream.range(0, axes.size() / 2)
                .mapToObj(e -> new Effect(axes.get(2 * e), axes.get(2 * e + 1)))
                .toList()),
        IntStream.range(0, values.rows())
            .mapToObj(c -> Vectors.row(values.values(), c, values.columns()))
            .toArray(double[][]::new),
        stored.array("weights").values(),
        Integer.parseInt(stored.field("heldRows")));
  }

  @Override
  public Stored store() {
    Map<String, String> fields = new TreeMap<>(Map.of("heldRows", String.valueOf(heldRows)));
    for (int v = 0; v < variables.size(); v++) {
      fields.put("column" + v, columns.get(v));
      fields.put("kind" + v, variables.get(v).kind().name());
      fields.put("zone" + v, variables.get(v).clock().zone().getId());
    }
    List<Axis> axes =
        effects.all().stream().flatMap(each -> Stream.of(each.first(), each.second())).toList();
    return new Stored(
        KIND,
        fields,
        Map.of(
            "variables",
            joined(
                variables.stream()
                    .map(Variable::clock)
                    .map(at -> new double[] {at.feature(), at.centre(), at.spread(), at.fill()}),
                4),
            "axes",
            joined(
                axes.stream()
                    .map(
                        axis ->
                            new double[] {
                              axis.variable(), AXIS_KINDS.indexOf(axis.kind()), axis.size()
                            }),
                3),
            "knots",
            joined(axes.stream().map(Axis::knots), 1),
            "values",
            joined(Arrays.stream(values), effects.size()),
            "weights",
            new Npy(weights, 1)));
  }

  private static Npy joined(Stream<double[]> parts, int columns) {
    return new Npy(parts.flatMapToDouble(DoubleStream::of).toArray(), columns);
  }

  @Override
  public int outputs() {
    return values.length;
  }

  @Override
  public double[] at(double[] x) {
    return atAll(x, 1);
  }

  @Override
  public double[] atAll(double[] x, int rows) {
    double[] read = Variable.read(variables, x, rows);
    double[] all = new double[rows * outputs()];
    Arrays.setAll(
        all, i -> effects.at(read, i / outputs() * variables.size(), values[i % outputs()]));
    return all;
  }

  /**
   * A level has no derivative, and is given its effect: like the slope of a standardised number,
   * its mean square is about the variance that the column adds. A date's parts add in quadrature.
   */
  @Override
  public double[] jacobian(double[] x) {
    double[] read = Variable.read(variables, x, 1);
    double[] jacobian = new double[outputs() * x.length];
    for (int c = 0; c < outputs(); c++) {
      double[] slopes = new double[read.length];
      for (int e = 1; e < effects.all().size(); e++) {
        addSlopes(e, read, values[c], slopes);
      }
      for (int v = 0; v < slopes.length; v++) {
        int at = c * x.length + variables.get(v).feature();
        double sign = jacobian[at] == 0 ? slopes[v] : jacobian[at];
        jacobian[at] = Math.copySign(Math.hypot(jacobian[at], slopes[v]), sign);
      }
    }
    return jacobian;
  }

  private void addSlopes(int index, double[] read, double[] table, double[] slopes) {
    Effect effect = effects.effect(index);
    int offset = effects.offset(index);
    double a = effect.first().read(read, 0);
    double b = effect.second().read(read, 0);
    slopes[effect.first().variable()] +=
        effect.first().slope(a, moved -> effect.at(moved, b, table, offset));
    if (effect.isPair()) {
      slopes[effect.second().variable()] +=
          effect.second().slope(b, moved -> effect.at(a, moved, table, offset));
    }
  }

  /** Returns a variable's column, or for a part of a date such as {@code month(sold)}. */
  public String name(int variable) {
    Variable.Kind kind = variables.get(variable).kind();
    return switch (kind) {
      case NUMBER, CATEGORY, INDICATOR -> columns.get(variable);
      case MONTH, WEEKDAY, HOUR ->
          "%s(%s)".formatted(kind.name().toLowerCase(Locale.ROOT), columns.get(variable));
    };
  }

  /** Returns the training weight at each knot of a variable's own effect. */
  public double[] weightsOf(int variable) {
    return Arrays.copyOfRange(weights, effects.offset(variable + 1), effects.offset(variable + 2));
  }

  @Override
  public double[] levelWeights(String column) {
    int v = columns.indexOf(column);
    return v >= 0 && variables.get(v).kind() == Variable.Kind.CATEGORY
        ? weightsOf(v)
        : new double[0];
  }

  @Override
  public int interactionOrder() {
    return effects.all().stream().anyMatch(Effect::isPair) ? 2 : 1;
  }

  @Override
  public Optional<AdditiveFunction> asAdditive() {
    return Optional.of(this);
  }

  @Override
  public Optional<FunctionSpace> space() {
    return Optional.of(
        new FunctionSpace(
            "additive BV^2",
            "the total variation of the curves' slopes, plus the sizes of the other effects"));
  }
}
