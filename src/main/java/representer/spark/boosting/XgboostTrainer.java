package representer.spark.boosting;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.XGBoost;
import ml.dmlc.xgboost4j.java.XGBoostError;
import representer.fit.FitOptions;
import representer.fit.Problem;
import representer.loss.Loss;

/**
 * Grows XGBoost's trees a round at a time, on the derivatives of the problem's own loss. Each
 * output has a booster, whose margin is the output less its first intercept, in spreads.
 */
final class XgboostTrainer implements AutoCloseable {
  /** From this many rows the steps are twice as long, and all cores work. */
  private static final int MANY_ROWS = 10_000;

  private static final double RATE = 0.05;
  private static final double SAMPLED_SHARE = 0.8;

  /** The path to the trees in XGBoost's saved JSON. */
  private record Saved(Learner learner) {}

  private record Learner(Ensemble gradientBooster) {}

  private record Ensemble(Trees model) {}

  private record Trees(List<Tree> trees) {}

  /** A leaf has no children, and its value in place of a condition. */
  private record Tree(
      int[] leftChildren, int[] rightChildren, int[] splitIndices, float[] splitConditions) {
    double[] flat() {
      double[] flat = new double[Forest.NODE * leftChildren.length];
      return Arrays.copyOf(flat, write(0, flat, 0));
    }

    /** Writes a node and all below it, and returns where they end. */
    private int write(int node, double[] flat, int at) {
      float condition = splitConditions[node];
      if (leftChildren[node] < 0) {
        flat[at] = -1;
        flat[at + 1] = condition;
        return at + Forest.NODE;
      }
      flat[at] = splitIndices[node];
      // XGBoost goes left if x, rounded to a float, is below the condition.
      flat[at + 1] = ((double) condition + Math.nextDown(condition)) / 2;
      int right = write(leftChildren[node], flat, at + Forest.NODE);
      flat[at + 2] = right;
      return write(rightChildren[node], flat, right);
    }
  }

  private final XgboostRows training;
  private final Loss loss;
  private final double[] offsets;
  private final double[] spreads;
  private final List<Booster> boosters = new ArrayList<>();
  private int rounds;

  XgboostTrainer(XgboostRows training, int depth) throws XGBoostError {
    Problem problem = training.problem();
    this.training = training;
    loss = problem.loss();
    offsets = loss.firstIntercept();
    spreads = Arrays.stream(loss.spreads()).map(spread -> spread > 0 ? spread : 1).toArray();
    for (int c = 0; c < loss.outputs(); c++) {
      boosters.add(
          XGBoost.train(
              training.features(),
              new HashMap<>(parameters(problem, depth)),
              0,
              Map.of(),
              null,
              null));
    }
  }

  static Map<String, Object> parameters(Problem problem, int depth) {
    boolean many = problem.statistics().rows() >= MANY_ROWS;
    return Map.of(
        "tree_method",
        "hist",
        "max_depth",
        depth,
        "eta",
        many ? 2 * RATE : RATE,
        "subsample",
        SAMPLED_SHARE,
        "colsample_bynode",
        SAMPLED_SHARE,
        "base_score",
        0,
        "nthread",
        many ? problem.resources().driverCores() : 1,
        "seed",
        problem.settings().get(FitOptions.SEED),
        "seed_per_iteration",
        true,
        "verbosity",
        0);
  }

  int rounds() {
    return rounds;
  }

  /** Adds a tree to each output. */
  void addRound() throws XGBoostError {
    int outputs = loss.outputs();
    float[][] gradients = new float[outputs][training.size()];
    float[][] hessians = new float[outputs][training.size()];
    double[] g = new double[outputs];
    double[] h = new double[outputs];
    double[] f = new double[outputs];
    float[][][] margins = margins(training);
    for (int i = 0; i < training.size(); i++) {
      outputs(margins, i, f);
      loss.evaluate(f, training.labels()[i], 0, g);
      loss.hessian(f, training.labels()[i], 0, g, /* damping= */ 1, h);
      for (int c = 0; c < outputs; c++) {
        // For several classes this is XGBoost's own bound on the Hessian.
        double curvature = loss.ignoresCommonShift() ? 2 * h[c] * (1 - h[c]) : h[c];
        gradients[c][i] = (float) (training.weights()[i] * g[c] / spreads[c]);
        hessians[c][i] = (float) (training.weights()[i] * curvature);
      }
    }
    for (int c = 0; c < outputs; c++) {
      boosters.get(c).boost(training.features(), rounds, gradients[c], hessians[c]);
    }
    rounds++;
  }

  /** Returns the weighted sum of the rows' losses. */
  double lossOn(XgboostRows rows) throws XGBoostError {
    float[][][] margins = margins(rows);
    double[] f = new double[loss.outputs()];
    double[] gradient = new double[f.length];
    double sum = 0;
    for (int i = 0; i < rows.size(); i++) {
      outputs(margins, i, f);
      sum += rows.weights()[i] * loss.evaluate(f, rows.labels()[i], 0, gradient);
    }
    return sum;
  }

  /** XGBoost caches these, and so runs only the latest tree. */
  private float[][][] margins(XgboostRows rows) throws XGBoostError {
    float[][][] margins = new float[boosters.size()][][];
    for (int c = 0; c < margins.length && rows.size() > 0; c++) {
      margins[c] = boosters.get(c).predict(rows.features(), /* outputMargin= */ true);
    }
    return margins;
  }

  private void outputs(float[][][] margins, int row, double[] f) {
    for (int c = 0; c < f.length; c++) {
      f[c] = offsets[c] + spreads[c] * margins[c][row][0];
    }
  }

  /** Returns the trees of the first rounds. */
  Forest forest(int stages) throws XGBoostError {
    Gson gson =
        new GsonBuilder()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES)
            .create();
    double[][][] trees = new double[boosters.size()][][];
    for (int c = 0; c < trees.length; c++) {
      String json = new String(boosters.get(c).toByteArray("json"), StandardCharsets.UTF_8);
      trees[c] =
          gson.fromJson(json, Saved.class).learner().gradientBooster().model().trees().stream()
              .limit(stages)
              .map(Tree::flat)
              .toArray(double[][]::new);
    }
    return new Forest(trees, offsets, spreads, false);
  }

  @Override
  public void close() {
    boosters.forEach(Booster::dispose);
  }
}
