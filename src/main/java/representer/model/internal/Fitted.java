package representer.model.internal;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.linalg.RowMajor;
import representer.linalg.Vectors;
import representer.loss.Link;
import representer.loss.Loss;
import representer.loss.Losses;
import representer.loss.Quantiles;
import representer.loss.Softmax;
import representer.rows.Block;
import representer.rows.SparseRows;
import representer.rows.stats.Scaling;
import representer.space.Units;
import representer.store.Readers;
import representer.table.Columns;
import representer.table.OffsetColumns;

/**
 * Everything that a fit produces and a model folder holds.
 *
 * @param calibration null for a model without intervals
 */
public record Fitted(
    Columns columns,
    Scaling scaling,
    FittedFunction function,
    Map<String, String> settings,
    Summary summary,
    Provenance provenance,
    @Nullable Calibration calibration)
    implements Serializable {

  public Fitted(
      Columns columns,
      Scaling scaling,
      FittedFunction function,
      Map<String, String> settings,
      Summary summary,
      Provenance provenance) {
    this(columns, scaling, function, settings, summary, provenance, null);
  }

  public Fitted withCalibration(Calibration intervals) {
    return new Fitted(
        columns,
        scaling,
        function,
        settings,
        summary.withDetail("calibrationRows", intervals.rows()),
        provenance,
        intervals);
  }

  public Fitted withOffsets(OffsetColumns offsets) {
    return new Fitted(
        columns.with(offsets), scaling, function, settings, summary, provenance, calibration);
  }

  public Fitted withSummary(Summary other) {
    return new Fitted(columns, scaling, function, settings, other, provenance, calibration);
  }

  public Fitted withSettings(Map<String, String> others) {
    return new Fitted(columns, scaling, function, others, summary, provenance, calibration);
  }

  /** Returns the half-width of each label's interval, for a scale of 1, at a level such as 0.9. */
  public double[] radii(double level) {
    if (calibration == null) {
      throw columns.isClassification()
          ? BadInputException.of(
              "this model has classes, and so probabilities in place of intervals: leave out --interval")
          : summary.find(SummaryKey.COMPRESSION_ERROR).isPresent()
              ? BadInputException.of(
                  "a compressed model has no intervals: use the original, fitted with --calibrate 0.2")
              : BadInputException.of(
                  "this model has no intervals: fit it again with --calibrate 0.2");
    }
    return calibration.at(level);
  }

  /** Says whether a row that holds only the scaling's columns, in their units, gets an interval. */
  public boolean covers(double[] used) {
    if (calibration == null) {
      return false;
    }
    Region region = calibration.region();
    return region == null || region.contains(used);
  }

  /**
   * Returns each label's lower end and then each one's upper; NaN unless it {@link #covers} the
   * row.
   */
  public double[] ends(double level, double[] used, double[] predictions) {
    if (calibration != null && covers(used)) {
      return calibration.ends(level, used, predictions);
    }
    double[] none = new double[2 * radii(level).length];
    Arrays.fill(none, Double.NaN);
    return none;
  }

  /** Records the table that it was fitted to, and who can read that. */
  public Fitted withSource(@Nullable String path, Readers readers) {
    Provenance traced = provenance.from(path, readers);
    return new Fitted(columns, scaling, function, settings, summary, traced, calibration);
  }

  /** Adds to the summary how the table's files were read, if there is anything to say. */
  public Fitted withReading(List<String> notes) {
    return notes.isEmpty() ? this : withSummary(summary.with(SummaryKey.READING, notes));
  }

  /** Returns how many rows to score at once, given the features and outputs in each. */
  public static int batchRows(int cells) {
    return Math.max(1, Math.min(2048, (1 << 20) / cells));
  }

  /** Returns its function as a network, if it is one, for work that reads the network's inputs. */
  public Optional<Network> network() {
    if (function.asNetwork().isEmpty() && !function.networks().isEmpty()) {
      throw BadInputException.of(
          "this model's networks read embedded columns or coded categories, so it cannot be built on: use one from fit network with --embed false, and no category of many levels");
    }
    return function.asNetwork();
  }

  public Units units() {
    return Units.of(columns.features(), scaling);
  }

  /** Returns the function's outputs for one row in its own units, without BLAS. */
  public double[] outputs(double[] row) {
    check(row, 1);
    return finite(function.at(scaling.apply(row)));
  }

  /** The same for a row that may have a new category. */
  public double[] outputsOfUnfamiliar(double[] row) {
    int width = scaling.columns().length;
    return new LevelMeans(this)
        .correct(
            RowMajor.columns(row, scaling.columns(), scaling.width()),
            outputs(row),
            (points, count) ->
                IntStream.range(0, count)
                    .mapToObj(p -> function.at(scaling.applyToKept(Vectors.row(points, p, width))))
                    .flatMapToDouble(Arrays::stream)
                    .toArray());
  }

  /** Returns the outputs for row-major rows, row-major. A few thousand rows a call is fastest. */
  public double[] outputs(double[] x, int rows) {
    check(x, rows);
    return outputsOfUsed(RowMajor.columns(x, scaling.columns(), scaling.width()), rows);
  }

  /** Returns the outputs for one sparse row, whose positions ascend from 0. */
  public double[] outputs(int[] positions, double[] values) {
    return outputsOfUsed(used(positions, values));
  }

  /** Returns the outputs for one finite row that holds only the scaling's columns, without BLAS. */
  public double[] outputsOfUsed(double[] row) {
    return finite(function.at(scaling.applyToKept(row)));
  }

  /** Returns every cell of a sparse row. */
  public static double[] dense(int[] positions, double[] values, int width) {
    checkPositions(positions, values, width);
    return new SparseRows(width, new int[] {0, positions.length}, positions, values).toDense();
  }

  private static void checkPositions(int[] positions, double[] values, int width) {
    if (positions.length != values.length) {
      throw BadInputException.of(
          "a sparse row has %s positions, but %s values", positions.length, values.length);
    }
    for (int e = 0; e < positions.length; e++) {
      if (positions[e] <= (e == 0 ? -1 : positions[e - 1]) || positions[e] >= width) {
        throw BadInputException.of(
            "the positions in a sparse row must ascend within 0 to %s, which %s does not",
            width - 1, positions[e]);
      }
    }
  }

  /** Checks a sparse row, and returns the scaling's columns of it. */
  public double[] used(int[] positions, double[] values) {
    checkPositions(positions, values, scaling.width());
    for (int e = 0; e < positions.length; e++) {
      checkFinite(positions[e], values[e]);
    }
    return Arrays.stream(scaling.columns())
        .map(column -> Arrays.binarySearch(positions, column))
        .mapToDouble(e -> e < 0 ? 0 : values[e])
        .toArray();
  }

  /** Returns the outputs for finite rows that hold only the scaling's columns, in their units. */
  public double[] outputsOfUsed(double[] x, int rows) {
    BiFunction<double[], Integer, double[]> at =
        (points, count) -> finite(function.atAll(scaling.applyToKept(points), count));
    return new LevelMeans(this).correct(x, at.apply(x, rows), at);
  }

  /** Returns the outputs for a block as it was read, dense or sparse, with its offsets added. */
  public double[] outputs(Block block) {
    int[] used = scaling.columns();
    double[] outputs = new double[block.rows() * function.outputs()];
    // The rows are made dense, and a sparse block may be far too wide for all at once.
    int batch = batchRows(used.length + function.outputs());
    for (int from = 0; from < block.rows(); from += batch) {
      int rows = Math.min(batch, block.rows() - from);
      double[] x = new double[rows * used.length];
      for (int i = 0; i < rows; i++) {
        block.copy(from + i, used, x, i * used.length);
      }
      double[] some = outputsOfUsed(x, rows);
      System.arraycopy(some, 0, outputs, from * function.outputs(), some.length);
    }
    for (int k = 0; k < outputs.length && block.offsets().length > 0; k++) {
      outputs[k] += block.offsets()[k / function.outputs()];
    }
    return outputs;
  }

  /** Returns the levels of a quantile model, and none for any other. */
  public double[] quantiles() {
    return Quantiles.of(summary.details());
  }

  /**
   * Names the outputs by their labels, classes or levels of quantiles. Two classes have one: the
   * later's log-odds.
   */
  public List<String> outputNames() {
    if (quantiles().length > 1) {
      return Arrays.stream(quantiles()).mapToObj(Quantiles::name).toList();
    }
    List<String> names = columns.isClassification() ? columns.classes() : columns.labels();
    return names.subList(names.size() - function.outputs(), names.size());
  }

  /** Refuses a row of the wrong length. */
  public void checkWidth(int width) {
    if (width != scaling.width()) {
      throw BadInputException.of(
          "the model takes %s features, but a row has %s", scaling.width(), width);
    }
  }

  /** Returns the loss that it was fitted under, as far as its values go. */
  public Loss loss() {
    return Losses.named(summary.loss()).restorer().apply(columns, summary.details());
  }

  /** Turns one row's outputs into predictions of numeric labels, by the link of its loss. */
  public double[] predictions(double[] outputs) {
    return finite(link().inverse(outputs));
  }

  /** The same, for outputs that do not yet have the row's terms of its exposure and offset. */
  public double[] predictions(double[] outputs, double[] terms) {
    double offset = terms.length == 0 ? 0 : Arrays.stream(terms).sum();
    return predictions(
        offset == 0 ? outputs : Arrays.stream(outputs).map(f -> f + offset).toArray());
  }

  public Link link() {
    return Losses.named(summary.loss()).link();
  }

  /** Turns one row's outputs into a score for each class, whose softmax is their probabilities. */
  public double[] scores(double[] outputs) {
    if (!columns.isClassification()) {
      throw new IllegalStateException("this model has no classes");
    }
    return Softmax.scores(outputs, columns.classes().size());
  }

  public double[] probabilities(double[] outputs) {
    double[] probabilities = new double[columns.classes().size()];
    Softmax.softmax(scores(outputs), probabilities);
    return probabilities;
  }

  /** Returns the index of the most probable class. */
  public int predictedClass(double[] outputs) {
    return Vectors.argMax(scores(outputs));
  }

  public void checkThreshold(double threshold) {
    if (columns.classes().size() != 2) {
      throw BadInputException.of(
          "--threshold is for a model of two classes, and this has %s",
          columns.isClassification() ? columns.classes().size() : "none");
    }
    if (!(threshold > 0 && threshold < 1)) {
      throw BadInputException.of("a threshold must be between 0 and 1, not %s", threshold);
    }
  }

  private void check(double[] x, int rows) {
    int width = scaling.width();
    if (rows > 0) {
      checkWidth(x.length / rows);
    }
    for (int i = 0; i < x.length; i++) {
      checkFinite(i % width, x[i]);
    }
  }

  private void checkFinite(int feature, double value) {
    if (!Double.isFinite(value)) {
      throw BadInputException.of(
          "'%s' is %s, but features must be finite numbers",
          columns.features().get(feature), value);
    }
  }

  private static double[] finite(double[] outputs) {
    for (double output : outputs) {
      if (!Double.isFinite(output)) {
        throw new BadInputException(
            "a row lies so far from the training data that its prediction overflows");
      }
    }
    return outputs;
  }
}
