package representer.model.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import representer.BadInputException;
import representer.linalg.Vectors;
import representer.loss.Link;
import representer.options.Limits;
import representer.table.Input;

/**
 * Shares out, among a row's raw columns, how its outputs differ from those of a reference row. That
 * row has each number at its mean and each category at its commonest level.
 */
public final class Explainer {
  private final Fitted fitted;
  private final List<String> names = new ArrayList<>();

  /** For each name, where its features are among the scaling's columns. */
  private final List<int[]> places = new ArrayList<>();

  private final double[] reference;
  private final double[] baseline;
  private final int interactionOrder;

  public Explainer(Fitted fitted) {
    this.fitted = fitted;
    int[] used = fitted.scaling().columns();
    int[] placeOf = new int[fitted.scaling().width()];
    Arrays.fill(placeOf, -1);
    IntStream.range(0, used.length).forEach(k -> placeOf[used[k]] = k);
    reference = fitted.scaling().centres().clone();
    List<Input> raw = fitted.columns().raw();
    int first = 0;
    for (Input input : raw) {
      int[] own = Arrays.copyOfRange(placeOf, first, first + input.width());
      first += own.length;
      double[] usual = usual(input);
      for (int k = 0; k < usual.length; k++) {
        if (own[k] >= 0) {
          reference[own[k]] = usual[k];
        }
      }
      int[] read = Arrays.stream(own).filter(place -> place >= 0).toArray();
      if (read.length > 0 || raw.size() <= Limits.FEATURES) {
        names.add(input.name());
        places.add(read);
      }
    }
    if (names.size() > Limits.FEATURES) {
      throw BadInputException.of(
          "the model reads %s columns, and the limit for --explain is %s",
          names.size(), Limits.FEATURES);
    }
    baseline = fitted.outputsOfUsed(reference, 1);
    interactionOrder = fitted.function().interactionOrder();
  }

  /** Returns a column's features in the reference row; none to keep the scaling's centre. */
  private double[] usual(Input input) {
    double[] features = new double[input.width()];
    double[] fills = input.fills().stream().mapToDouble(Double::doubleValue).toArray();
    if (input.isCoded()) {
      double[] weights = fitted.function().levelWeights(input.name());
      features[0] = weights.length > 0 ? Vectors.argMax(weights) : -1;
    } else if (fills.length > 1) {
      features[Vectors.argMax(fills)] = 1;
    } else if (fills.length == 1) {
      boolean isFlag = input.isCategory() || input.kind().equals(Input.BOOLEAN);
      features[0] = isFlag ? Math.rint(fills[0]) : fills[0];
    } else {
      return new double[0];
    }
    return features;
  }

  /** Returns the columns that contribute: the features', and then any exposure and offset. */
  public List<String> columns() {
    return Stream.concat(names.stream(), fitted.columns().offsets().names().stream()).toList();
  }

  /** Returns the names of what is explained. A classifier has one, which is of no one class. */
  public List<String> outputs() {
    return fitted.columns().isClassification() ? fitted.columns().labels() : fitted.outputNames();
  }

  public boolean isExact() {
    return Shapley.isExact(
        (int) places.stream().filter(own -> own.length > 0).count(), interactionOrder);
  }

  /** Says how the contributions are found. */
  public String method() {
    return isExact() ? "exact Shapley values" : "sampled Shapley values";
  }

  /** Says what a baseline and its contributions add up to. */
  public String sum() {
    return switch (fitted.link()) {
      case IDENTITY, SORTED -> "the prediction";
      case LOG -> "the log of the prediction";
      case SOFTMAX ->
          baseline.length == 1
              ? "the log odds of " + fitted.outputNames().get(0)
              : "the log probability of the predicted class, less the mean of that over the classes";
    };
  }

  /**
   * Returns, for each of {@link #outputs}, the baseline and then each column's contribution.
   *
   * @param row the scaling's columns, in their own units
   * @param outputs the function's at that row, without the offsets
   * @param offsets the row's terms of them
   */
  public double[][] explain(double[] row, double[] outputs, double[] offsets) {
    double[][] shares =
        new Shapley(fitted::outputsOfUsed, places, reference, row)
            .values(baseline, outputs, interactionOrder);
    return combinations(outputs).stream()
        .map(
            weights -> {
              double[] terms = new double[1 + shares.length + offsets.length];
              terms[0] = Vectors.dot(weights, baseline);
              for (int j = 0; j < shares.length; j++) {
                terms[1 + j] = Vectors.dot(weights, shares[j]);
              }
              System.arraycopy(offsets, 0, terms, 1 + shares.length, offsets.length);
              return terms;
            })
        .toArray(double[][]::new);
  }

  /** Returns the combination of the outputs that each explanation is of. */
  private List<double[]> combinations(double[] outputs) {
    if (fitted.link() == Link.SOFTMAX && outputs.length > 1) {
      double[] centred = new double[outputs.length];
      Arrays.fill(centred, -1.0 / outputs.length);
      centred[Vectors.argMax(outputs)] += 1;
      return Collections.singletonList(centred);
    }
    return IntStream.range(0, outputs.length)
        .boxed()
        .sorted(Comparator.comparingDouble(c -> fitted.link() == Link.SORTED ? outputs[c] : c))
        .map(c -> IntStream.range(0, outputs.length).mapToDouble(k -> k == c ? 1 : 0).toArray())
        .toList();
  }
}
