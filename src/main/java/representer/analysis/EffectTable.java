package representer.analysis;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.format.TextStyle;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import representer.linalg.Vectors;
import representer.model.internal.AdditiveFunction;
import representer.model.internal.Variable;
import representer.space.additive.Axis;
import representer.space.additive.Effect;
import representer.table.Columns;
import representer.table.Dates;
import representer.table.Input;

/**
 * An additive model as a rating table. The base row has each category's heaviest level and each
 * number's median knot. A column's effect is the change from it, and a pair's is what is left of
 * the change in both, so they add up to the function.
 */
public final class EffectTable {
  private static final String MISSING = "(missing)";
  private static final String GIVEN = "(given)";
  private static final String OTHER = "(other)";

  /** Undoing the scaling leaves about this many digits of a column's size. */
  private static final int DIGITS = 13;

  /**
   * One value of one variable.
   *
   * @param value as the user would write it
   * @param reading as the function reads it
   * @param share of the training weight; NaN if it is not known
   */
  public record Cell(String name, Object value, int variable, double reading, double share) {}

  /** The effect, in each output, of no cell, of one or of two. */
  public record Row(List<Cell> cells, double[] effects) {}

  private final AdditiveFunction function;
  private final Map<String, Input> inputs;
  private final double[] base;

  public EffectTable(AdditiveFunction function, Columns columns) {
    this.function = function;
    inputs = columns.inputsByName();
    base = IntStream.range(0, function.variables().size()).mapToDouble(this::base).toArray();
  }

  private double base(int variable) {
    Axis axis = function.effects().effect(variable + 1).first();
    double[] weights = weights(variable);
    if (axis.hasLevels()) {
      return kind(variable) == Variable.Kind.INDICATOR ? 0 : axis.knots()[Vectors.argMax(weights)];
    }
    int median = 0;
    for (double left = Arrays.stream(weights).sum() / 2 - weights[0]; left > 0; ) {
      left -= weights[++median];
    }
    return axis.knots()[median];
  }

  /** Returns the base row, then each column's rows, then each pair's. */
  public Stream<Row> rows() {
    double[] origin = at();
    Stream<Row> effects =
        function.effects().all().stream()
            .skip(1)
            .filter(
                effect ->
                    effect.first().variable() == 0 || !isMarked(effect.first().variable() - 1))
            .flatMap(
                effect -> cells(effect.first()).stream().flatMap(a -> rows(effect, a, origin)));
    return Stream.concat(Stream.of(new Row(List.of(), origin)), effects);
  }

  private Stream<Row> rows(Effect effect, Cell first, double[] origin) {
    double[] own = Vectors.plus(at(first), -1, origin);
    if (!effect.isPair()) {
      return Stream.of(new Row(List.of(first), own));
    }
    return cells(effect.second()).stream()
        .map(
            second -> {
              double[] beside = Vectors.plus(at(first, second), -1, at(second));
              return new Row(List.of(first, second), Vectors.plus(beside, -1, own));
            });
  }

  /** Returns the outputs at the base row, with some cells changed. */
  private double[] at(Cell... cells) {
    double[] row = base.clone();
    for (Cell cell : cells) {
      row[cell.variable()] = cell.reading();
      if (cell.value().equals(MISSING) && isMarked(cell.variable())) {
        row[cell.variable() + 1] = 1;
      }
    }
    return Arrays.stream(function.values())
        .mapToDouble(values -> function.effects().at(row, 0, values))
        .toArray();
  }

  private List<Cell> cells(Axis axis) {
    int v = axis.variable();
    String name = function.name(v);
    Axis own = function.effects().effect(v + 1).first();
    double[] weights = weights(v);
    double total = function.weights()[0];
    if (kind(v) == Variable.Kind.INDICATOR && input(v).hasIndicator()) {
      double missing = weights[0] / total;
      return List.of(
          new Cell(name, GIVEN, v, 0, 1 - missing), new Cell(name, MISSING, v, 1, missing));
    }
    List<Cell> cells = new ArrayList<>();
    for (double knot : axis.knots()) {
      int node = own.indexOf(knot);
      cells.add(
          new Cell(name, value(v, knot), v, knot, node < 0 ? Double.NaN : weights[node] / total));
    }
    if (kind(v) == Variable.Kind.CATEGORY) {
      cells.add(new Cell(name, OTHER, v, -1, 0));
    } else if (input(v).missing() > 0) {
      double weight = isMarked(v) ? function.weightsOf(v + 1)[0] / total : Double.NaN;
      cells.add(new Cell(name, MISSING, v, axis.hasLevels() ? -1 : fill(v), weight));
    }
    return cells;
  }

  /** Returns the weight at each knot, less that of the missing cells that were filled beside it. */
  private double[] weights(int variable) {
    double[] weights = function.weightsOf(variable);
    if (isMarked(variable)) {
      Axis axis = function.effects().effect(variable + 1).first();
      int piece = axis.locate(fill(variable));
      double share = axis.fraction(piece, fill(variable));
      double missing = function.weightsOf(variable + 1)[0];
      weights[piece] = Math.max(0, weights[piece] - (1 - share) * missing);
      weights[piece + 1] = Math.max(0, weights[piece + 1] - share * missing);
    }
    return weights;
  }

  /** Says whether the next variable marks where this one is missing. */
  private boolean isMarked(int variable) {
    return variable + 1 < function.variables().size()
        && kind(variable + 1) == Variable.Kind.INDICATOR
        && function.columns().get(variable + 1).equals(function.columns().get(variable));
  }

  private double fill(int variable) {
    Variable own = function.variables().get(variable);
    return (input(variable).fills().get(0) - own.clock().centre()) / own.clock().spread();
  }

  private Variable.Kind kind(int variable) {
    return function.variables().get(variable).kind();
  }

  private Input input(int variable) {
    String column = function.columns().get(variable);
    return inputs.getOrDefault(column, Input.ofNumbers(column));
  }

  private Object value(int variable, double knot) {
    int level = (int) knot;
    return switch (kind(variable)) {
      case NUMBER -> number(function.variables().get(variable), input(variable), knot);
      case CATEGORY -> {
        String name = input(variable).levels().get(level);
        yield name.isEmpty() ? MISSING : name;
      }
      case INDICATOR -> true;
      case MONTH -> Month.of(level + 1).getDisplayName(TextStyle.FULL, Locale.US);
      case WEEKDAY -> DayOfWeek.of(level + 1).getDisplayName(TextStyle.FULL, Locale.US);
      case HOUR -> level;
    };
  }

  private static Object number(Variable variable, Input input, double knot) {
    double value = variable.unscaled(knot);
    if (input.kind().equals(Input.DATE)) {
      LocalDateTime time =
          Dates.time(value, variable.clock().zone())
              .plus(500, ChronoUnit.MILLIS)
              .truncatedTo(ChronoUnit.SECONDS);
      return time.toLocalTime().equals(LocalTime.MIDNIGHT) ? time.toLocalDate() : time;
    }
    double size = Math.max(Math.abs(value), Math.abs(variable.clock().centre()));
    int places = size > 0 ? DIGITS - (int) Math.ceil(Math.log10(size)) : 0;
    BigDecimal rounded =
        BigDecimal.valueOf(value).setScale(places, RoundingMode.HALF_EVEN).stripTrailingZeros();
    if (input.kind().equals(Input.BOOLEAN) && rounded.scale() <= 0) {
      return rounded.signum() > 0;
    }
    return rounded.scale() < 0 && size < 1e15 ? rounded.setScale(0) : rounded;
  }
}
