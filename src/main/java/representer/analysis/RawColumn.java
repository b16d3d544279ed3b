package representer.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import representer.model.internal.Fitted;
import representer.rows.stats.Scaling;
import representer.table.Input;

/**
 * One of the user's columns, as the model's scaled features hold it. Its features must move
 * together, since no row has half a level or two at once.
 *
 * @param features its places in a scaled point
 * @param indicator the place of the one among them that says that a cell is missing, or -1
 */
public record RawColumn(Input input, int[] features, int indicator) {
  private static final List<String> TRUTH = List.of("false", "true");

  /** A level's share of the training rows, and its scaled value of each of the features. */
  public record Level(String name, double share, double[] code) {}

  /** Returns the columns that the model reads, in order. */
  public static List<RawColumn> of(Fitted fitted) {
    List<RawColumn> columns = new ArrayList<>();
    int[] kept = fitted.scaling().columns();
    int at = 0;
    for (Input input : fitted.columns().raw()) {
      int[] features =
          IntStream.range(at, at + input.width())
              .map(j -> Arrays.binarySearch(kept, j))
              .filter(j -> j >= 0)
              .toArray();
      int indicator = input.hasIndicator() ? Math.max(-1, Arrays.binarySearch(kept, at + 1)) : -1;
      if (features.length > 0) {
        columns.add(new RawColumn(input, features, indicator));
      }
      at += input.width();
    }
    return columns;
  }

  public String name() {
    return input.name();
  }

  /** A number that varies only in whether it is missing has two levels too. */
  public boolean hasLevels() {
    return input.isCategory() || input.kind().equals(Input.BOOLEAN) || features[0] == indicator;
  }

  /** Returns its commonest levels, in that order, if it has levels. */
  public List<Level> levels(Fitted fitted, int most) {
    List<String> names = new ArrayList<>(input.isCategory() ? input.levels() : TRUTH);
    double missing = Math.min(1, (double) input.missing() / fitted.summary().rows());
    double[] shares;
    if (input.isCoded()) {
      double[] weights = fitted.function().levelWeights(name());
      // A constant function keeps no weights.
      double total = Arrays.stream(weights).sum();
      shares = new double[names.size()];
      Arrays.setAll(shares, l -> total > 0 ? weights[l] / total : 0);
    } else if (features[0] == indicator) {
      names = List.of("given", "missing");
      shares = new double[] {1 - missing, missing};
    } else if (names.size() > 2) {
      shares = input.fills().stream().mapToDouble(share -> share).toArray();
    } else if (indicator >= 0) {
      names.add("missing");
      double yes = input.fills().get(0);
      shares = new double[] {(1 - missing) * (1 - yes), (1 - missing) * yes, missing};
    } else {
      shares = new double[] {1 - input.fills().get(0), input.fills().get(0)};
    }
    int first = fitted.columns().features().indexOf(input.features().get(0));
    List<String> all = names;
    return IntStream.range(0, all.size())
        .boxed()
        .sorted(Comparator.comparingDouble(l -> -shares[l]))
        .limit(most)
        .map(
            l ->
                new Level(
                    all.get(l).isEmpty() ? "NA" : all.get(l),
                    shares[l],
                    scaled(encoded(l), first, fitted.scaling())))
        .toList();
  }

  private double[] encoded(int level) {
    if (input.isOneHot() && input.width() > 1) {
      return IntStream.range(0, input.width()).mapToDouble(l -> l == level ? 1 : 0).toArray();
    }
    return level == 2 && indicator >= 0
        ? new double[] {input.fills().get(0), 1}
        : new double[] {level, features[0] == indicator ? level : 0};
  }

  private double[] scaled(double[] encoded, int first, Scaling scaling) {
    return Arrays.stream(features)
        .mapToDouble(
            j ->
                (encoded[scaling.columns()[j] - first] - scaling.centres()[j])
                    / scaling.spreads()[j])
        .toArray();
  }

  /** Returns the scaled values of its features in the point that starts at {@code points[at]}. */
  public double[] get(double[] points, int at) {
    return Arrays.stream(features).mapToDouble(j -> points[at + j]).toArray();
  }

  public void set(double[] code, double[] points, int at) {
    for (int k = 0; k < features.length; k++) {
      points[at + features[k]] = code[k];
    }
  }
}
