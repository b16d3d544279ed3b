package representer.spark.boosting;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.ml.classification.GBTClassificationModel;
import org.apache.spark.ml.classification.GBTClassifier;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.regression.DecisionTreeRegressionModel;
import org.apache.spark.ml.regression.GBTRegressionModel;
import org.apache.spark.ml.regression.GBTRegressor;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import representer.fit.FitOptions;
import representer.fit.Problem;
import representer.rows.Block;
import representer.rows.sample.Folds;
import representer.rows.stats.Moments;
import representer.spark.exec.TimedJobs;

/** Hands a problem's rows to MLlib, which takes one label, or two classes, at a time. */
record TreeTrainer(SparkSession spark, Problem problem, JavaRDD<Block> blocks, TimedJobs jobs) {
  private static final int BINS = 128;
  private static final int LEAF_ROWS = 3;
  private static final double ROW_SHARE = 0.8;
  private static final String FEATURE_SHARE = "0.7";

  /** The learning rates of all trees add up to about this, so fewer trees take longer steps. */
  private static final double TOTAL_RATE = 15;

  private static final double HIGHEST_RATE = 0.5;

  /** Full trees would have 16 to 32 rows in a leaf. */
  int depth() {
    int log2 = 63 - Long.numberOfLeadingZeros(problem.statistics().rows());
    return Math.max(3, Math.min(10, log2 - 4));
  }

  /** Returns one output's trees, flat, grown without one fold or on all rows. */
  double[][] grow(int output, int stages, int heldOut) {
    return jobs.run(Boosting.GROWING, () -> fit(output, stages, heldOut));
  }

  private double[][] fit(int output, int stages, int heldOut) {
    double rate = Math.min(HIGHEST_RATE, TOTAL_RATE / stages);
    Dataset<Row> frame = frame(output, heldOut);
    if (hasClasses()) {
      GBTClassificationModel model = configured(new GBTClassifier(), stages, rate).fit(frame);
      return flat(model.trees(), model.treeWeights());
    }
    // MLlib fits twice the residual.
    GBTRegressionModel model = configured(new GBTRegressor(), stages, rate / 2).fit(frame);
    return flat(model.trees(), model.treeWeights());
  }

  /** MLlib's classifier and regressor share their Params, but no setters. */
  private <P extends Params> P configured(P booster, int stages, double rate) {
    Map.<String, Object>of(
            "maxIter", stages,
            "stepSize", rate,
            "maxDepth", depth(),
            "maxBins", BINS,
            "minInstancesPerNode", LEAF_ROWS,
            "subsamplingRate", ROW_SHARE,
            "featureSubsetStrategy", FEATURE_SHARE,
            "weightCol", "weight",
            "seed", problem.settings().get(FitOptions.SEED))
        .forEach((name, value) -> booster.set(booster.getParam(name), value));
    return booster;
  }

  /** Joins the outputs' trees. A classifier's sum is half the log odds. */
  Forest forest(double[][][] trees) {
    double[] offsets = new double[trees.length];
    double[] scales = new double[trees.length];
    Arrays.setAll(offsets, c -> label(c).offset());
    Arrays.setAll(scales, c -> hasClasses() ? 2 : label(c).scale());
    return new Forest(trees, offsets, scales, hasClasses() && trees.length > 1);
  }

  private boolean hasClasses() {
    return problem.table().columns().isClassification();
  }

  /** Numbers are standardised, since MLlib takes a small variance for none. */
  private Label label(int output) {
    if (hasClasses()) {
      return new Label(0, problem.loss().outputs() == 1 ? 1 : output, 0, 1);
    }
    Moments labels = problem.statistics().labels();
    return new Label(
        output, -1, labels.mean(output), labels.varies(output) ? labels.deviation(output) : 1);
  }

  private Dataset<Row> frame(int output, int heldOut) {
    Label label = label(output);
    JavaRDD<Row> rows =
        blocks.flatMap(
            block ->
                IntStream.range(0, block.rows())
                    .filter(i -> Folds.trains(block.folds()[i], heldOut))
                    .mapToObj(i -> label.row(block, i))
                    .iterator());
    return spark.createDataFrame(
        rows,
        new StructType()
            .add("features", SQLDataTypes.VectorType())
            .add("label", DataTypes.DoubleType)
            .add("weight", DataTypes.DoubleType));
  }

  private static double[][] flat(DecisionTreeRegressionModel[] trees, double[] weights) {
    return IntStream.range(0, trees.length)
        .mapToObj(t -> Forest.flatten(trees[t].rootNode(), weights[t]))
        .toArray(double[][]::new);
  }

  /** A column of numbers, or whether a row is of the class {@code chosen}, if that is not -1. */
  private record Label(int column, int chosen, double offset, double scale)
      implements Serializable {
    Row row(Block block, int i) {
      double y = block.y()[i * block.labels() + column];
      double[] x = Arrays.copyOfRange(block.x(), i * block.width(), (i + 1) * block.width());
      return RowFactory.create(
          Vectors.dense(x),
          chosen < 0 ? (y - offset) / scale : y == chosen ? 1.0 : 0.0,
          block.weights()[i]);
    }
  }
}
