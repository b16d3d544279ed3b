package representer.report;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import representer.fit.Offsets;
import representer.fit.tuning.Baseline;
import representer.linalg.Vectors;
import representer.loss.Errors;
import representer.loss.Loss;
import representer.model.internal.Fitted;
import representer.rows.Block;
import representer.rows.Pass;
import representer.rows.Rows;
import representer.rows.stats.Scaling;
import representer.table.Table;

/** How a model's predictions meet the labels of a table, summed over all of its rows. */
public final class Assessment {
  /** Which table it is. */
  public enum Origin {
    TRAINING("training rows"),
    TEST("test rows"),
    /** The model may or may not have been fitted to it. */
    INSPECTED("inspected rows");

    private final String rows;

    Origin(String rows) {
      this.rows = rows;
    }

    String rows() {
      return rows;
    }
  }

  private final Outputs outputs;
  private final Origin origin;
  private final PlotSample sample;
  private final Tally tally;

  private Assessment(Outputs outputs, Origin origin, PlotSample sample, Tally tally) {
    this.outputs = outputs;
    this.origin = origin;
    this.sample = sample;
    this.tally = tally;
  }

  /** Assesses on the table, dense or sparse, that the model was fitted to. */
  public static @Nullable Assessment ofTraining(Fitted fitted, Table table) {
    int[] used = fitted.scaling().columns();
    double[] ones = Arrays.stream(used).mapToDouble(j -> 1).toArray();
    Scaling selection = new Scaling(fitted.scaling().width(), used, new double[used.length], ones);
    return of(fitted, table.rows().map(selection), Origin.TRAINING);
  }

  /**
   * Makes up to three passes over rows that hold the model's features, unscaled. Returns null if
   * none has a label that the model knows.
   */
  public static @Nullable Assessment of(Fitted fitted, Rows rows, Origin origin) {
    boolean classes = fitted.columns().isClassification();
    Rows known = rows.map(block -> withKnownLabels(block, classes));
    PlotSample sample = PlotSample.of(fitted, known);
    if (sample.size() == 0) {
      return null;
    }
    Outputs outputs = new Outputs(fitted);
    double[] p = outputs.predictions(sample.outputs());
    double[][] edges = new double[claims(outputs)][];
    Arrays.setAll(
        edges,
        claim ->
            IntStream.range(0, sample.size())
                .mapToDouble(i -> p[i * outputs.count() + outputOf(claim, outputs, p, i)])
                .map(Bins::edge)
                .sorted()
                .distinct()
                .toArray());
    Loss loss = fitted.loss();
    double[] constant = constant(outputs, loss, known, sample);
    return new Assessment(
        outputs, origin, sample, rows.run(new Count(outputs, loss, constant, edges)));
  }

  /** Returns the constant outputs that suit the rows. Quantiles and medians are the sample's. */
  private static double[] constant(Outputs outputs, Loss loss, Rows known, PlotSample sample) {
    if (loss.family().isRobust() && !outputs.areLogs()) {
      double[] constant = new double[outputs.count()];
      for (int c = 0; c < constant.length; c++) {
        double[] labels = Vectors.plus(observed(outputs, sample, c), -1, sample.offsets());
        double level = outputs.levels().isEmpty() ? 0.5 : outputs.levels().get(c);
        constant[c] = View.quantiles(labels, sample.weights(), level)[0];
      }
      return constant;
    }
    Rows rows =
        outputs.haveOffset()
            ? known.map(new Offsets.Absorb(loss.offsetRule().orElseThrow(), 1))
            : known;
    return Baseline.ofHoldOut(rows, loss).constant();
  }

  /** A missing label is NaN, and a new class is negative. */
  private static Block withKnownLabels(Block block, boolean classes) {
    double least = classes ? 0 : Double.NEGATIVE_INFINITY;
    int[] known =
        IntStream.range(0, block.rows())
            .filter(i -> block.y()[i * block.labels()] >= least)
            .toArray();
    return block.select(known).withFolds(new int[known.length]);
  }

  /** Each output shown makes a claim; with many classes, so does the likeliest of each row. */
  private static int claims(Outputs outputs) {
    return outputs.shown() + (outputs.areClasses() && outputs.count() > 1 ? 1 : 0);
  }

  private static int outputOf(int claim, Outputs outputs, double[] predictions, int row) {
    return claim < outputs.shown()
        ? claim
        : Vectors.argMax(Vectors.row(predictions, row, outputs.count()));
  }

  Outputs outputs() {
    return outputs;
  }

  Origin origin() {
    return origin;
  }

  PlotSample sample() {
    return sample;
  }

  Tally tally() {
    return tally;
  }

  /** Returns what an output should be at each row of the sample. */
  double[] observed(int output) {
    return observed(outputs, sample, output);
  }

  private static double[] observed(Outputs outputs, PlotSample sample, int output) {
    return IntStream.range(0, sample.size())
        .mapToDouble(i -> outputs.observed(output, sample.y(), i))
        .toArray();
  }

  double[] predicted(int output) {
    return View.column(outputs.predictions(sample.outputs()), output, outputs.count());
  }

  static final class Tally implements Serializable {
    private static final long serialVersionUID = 1;

    long rows;
    final Errors model;
    final Errors constant;

    /** For each claim. What is seen of a quantile is whether the label is at most that. */
    final List<Bins> bins;

    /** For each class, the weight of its rows that were taken for each class. */
    final TreeMap<Integer, double[]> confusion = new TreeMap<>();

    private Tally(Loss loss, double[][] edges) {
      model = new Errors(loss, null);
      constant = new Errors(loss, null);
      bins = Arrays.stream(edges).map(Bins::new).toList();
    }
  }

  private record Count(Outputs outputs, Loss loss, double[] constant, double[][] edges)
      implements Pass<Tally> {
    @Override
    public Tally sum(Iterator<Block> blocks) {
      Tally tally = new Tally(loss, edges);
      blocks.forEachRemaining(block -> add(block, tally));
      return tally;
    }

    private void add(Block block, Tally tally) {
      Fitted fitted = outputs.fitted();
      int classes = fitted.columns().classes().size();
      boolean quantiles = !outputs.levels().isEmpty();
      double[] all = fitted.outputsOfUsed(block.x(), block.rows());
      for (int i = 0; i < block.rows(); i++) {
        int at = i * block.labels();
        double label = block.y()[at];
        double weight = block.weights()[i];
        if (Double.isNaN(label)) {
          continue;
        }
        tally.rows++;
        if (classes > 0 && label < 0) {
          tally.model.addUnseen(weight);
          tally.constant.addUnseen(weight);
          continue;
        }
        double[] f = Vectors.row(all, i, outputs.count());
        double offset = block.offset(i);
        tally.model.add(f, offset, block.y(), at, weight);
        tally.constant.add(constant, offset, block.y(), at, weight);
        double[] p =
            outputs.predictions(Arrays.stream(f).map(one -> one + outputs.shift(offset)).toArray());
        for (int claim = 0; claim < edges.length; claim++) {
          int output = outputOf(claim, outputs, p, 0);
          double seen = outputs.observed(output, block.y(), i);
          double below = seen <= p[output] ? 1 : 0;
          tally
              .bins
              .get(claim)
              .add(p[output], quantiles ? below : seen, outputs.exposure(offset), weight);
        }
        if (classes > 0) {
          double[] taken = tally.confusion.computeIfAbsent((int) label, c -> new double[classes]);
          taken[fitted.predictedClass(f)] += weight;
        }
      }
    }

    @Override
    public Tally merge(Tally left, Tally right) {
      left.rows += right.rows;
      left.model.merge(right.model);
      left.constant.merge(right.constant);
      for (int claim = 0; claim < edges.length; claim++) {
        left.bins.get(claim).merge(right.bins.get(claim));
      }
      right.confusion.forEach(
          (c, taken) -> left.confusion.merge(c, taken, (a, b) -> Vectors.plus(a, 1, b)));
      return left;
    }

    @Override
    public long bytes() {
      long classes = outputs.fitted().columns().classes().size();
      return 2 * Errors.bytes(loss) + (1 << 20) + Double.BYTES * classes * classes;
    }
  }
}
