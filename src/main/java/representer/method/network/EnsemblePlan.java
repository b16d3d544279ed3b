package representer.method.network;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import representer.BadInputException;
import representer.Message;
import representer.fit.FitOptions;
import representer.fit.Levels;
import representer.fit.Plan;
import representer.fit.Problem;
import representer.fit.tuning.Scheme;
import representer.options.Limits;
import representer.options.Settings;
import representer.rows.HashShuffle;
import representer.rows.Resources;
import representer.rows.Rows;
import representer.rows.sample.Folds;
import representer.rows.sample.Seeds;

/**
 * The sizes of a fit of embedded networks. The first runs each hold out one of the scheme's folds,
 * and the rest train on every row. The model is the mean of the last runs, its members.
 *
 * @param rows those that differ in features or labels
 * @param folds the runs that hold out a fold
 * @param batchSize of a run, over all its workers
 * @param isHurried whether it is smaller than usual, to suit a time limit
 */
record EnsemblePlan(
    Placement placement,
    long rows,
    MemberShape shape,
    int folds,
    int runs,
    int members,
    long steps,
    int batchSize,
    boolean isHurried) {
  static final String TRAIN = "training the networks";

  /** What an ordinary core does in a second, counting all that surrounds the products. */
  private static final double FLOPS = 6e10;

  /** The sizes below suit this many rows. Each grows as a power of the rows beyond. */
  private static final double USUAL_ROWS = 25_000;

  private static final int WIDTH = 128;
  private static final int DEPTH = 3;
  private static final int STEPS = 768;
  private static final int BATCH = 512;

  /** For so many steps: their peak size, and the moving average's share of a step. */
  private static final double STEP_SIZE = 0.02;

  private static final double AVERAGING = 0.02;
  private static final int MOST_FOLDS = 10;
  private static final int ROUNDS = 24;
  private static final int LEAST_WORKER_BATCH = 256;

  /** Above this many rows, time is better spent on steps than on members. */
  private static final int MANY_ROWS = 200_000;

  /** Under this many rows, half the width is as accurate and several times as quick. */
  private static final int FEW_ROWS = 1000;

  /**
   * Within a time limit there are fewer members, and then narrower ones, before far fewer steps.
   */
  static EnsemblePlan of(Problem problem) {
    EmbeddingShape embedding = EmbeddingShape.of(problem);
    long rows = problem.distinctRows();
    int width = rows < FEW_ROWS ? WIDTH / 2 : WIDTH / 2 * (int) Math.min(8, 2 * growth(rows, 0.15));
    EnsemblePlan plan = of(problem, rows, embedding, width, /* isHurried= */ false);
    if (plan.seconds() > problem.timeLimit()) {
      plan = of(problem, rows, embedding, width, /* isHurried= */ true);
    }
    while (plan.seconds() > 2 * problem.timeLimit() && width >= WIDTH) {
      width /= 2;
      plan = of(problem, rows, embedding, width, /* isHurried= */ true);
    }
    plan.check();
    return plan;
  }

  private static double growth(long rows, double power) {
    return Math.pow(Math.max(1, rows / USUAL_ROWS), power);
  }

  private static EnsemblePlan of(
      Problem problem, long rows, EmbeddingShape embedding, int width, boolean isHurried) {
    Settings settings = problem.settings();
    Scheme scheme = problem.scheme();
    long points = problem.sampler().distinctPoints();
    boolean validates = !Levels.defeatFolds(problem) && (points >= 3 || scheme.given());
    int folds =
        validates ? Math.min(scheme.folds(), !isHurried ? MOST_FOLDS : scheme.given() ? 2 : 1) : 0;
    double usualBatch = Math.min(rows / 48.0, BATCH * Math.min(8, growth(rows, 0.25)));
    int batchSize =
        settings
            .find(NetworkOptions.BATCH_SIZE)
            .orElse(64 * (int) Math.max(1, Math.rint(usualBatch / 64)));
    long steps =
        settings
            .find(NetworkOptions.EPOCHS)
            .map(epochs -> (long) Math.ceil(epochs * Math.max(1, (double) rows / batchSize)))
            .orElse(Math.round(STEPS * growth(rows, 0.4)));
    MemberShape shape =
        MemberShape.of(
            embedding,
            settings.find(NetworkOptions.HIDDEN).isPresent()
                ? NetworkOptions.hidden(settings)
                : Collections.nCopies(DEPTH, width),
            problem.loss().outputs());
    Placement placement = Placement.of(problem, shape.network());
    // Sharing a batch among workers costs a little accuracy, which more members win back.
    int onWorkers = Math.max(2, Math.min(4, placement.workers() / 2));
    int members =
        settings
            .find(NetworkOptions.MEMBERS)
            .orElse(isHurried ? 2 : rows > MANY_ROWS ? onWorkers : Math.max(4, folds + 1));
    // A run that holds out the latest rows is no good for forecasts.
    int runs = folds + (scheme.runsForward() ? members : Math.max(1, members - folds));
    return new EnsemblePlan(
        placement, rows, shape, folds, runs, members, steps, batchSize, isHurried);
  }

  Problem problem() {
    return placement.problem();
  }

  /** A round on a very small share would only learn it by heart. */
  int workers() {
    long most = Math.max(1, rows / Placement.WORKER_ROWS);
    return placement.isGathered() ? 1 : (int) Math.min(most, placement.workers());
  }

  /** Returns the workers that share one run's batch in a round. */
  int replicas() {
    return Math.max(1, Math.min(workers() / runs, batchSize / LEAST_WORKER_BATCH));
  }

  int rounds() {
    return (int) Math.min(steps, workers() > runs ? 4 * ROUNDS : ROUNDS);
  }

  double flopsAStep() {
    return runs * replicas() * shape.flops(batchSize / replicas());
  }

  double seconds() {
    int cores = Math.min(runs * replicas(), problem().rows().tasks().parallelism());
    return steps * flopsAStep() / FLOPS / cores;
  }

  MemberRound.Run run() {
    TrainingUnits units = TrainingUnits.of(problem(), shape.network().depth());
    // The embedding scales the features.
    units = new TrainingUnits(1, units.output(), units.curvature(), units.centres(), units.depth());
    // A narrower layer has larger weights, which take larger steps.
    double widthRatio = Math.min(2, (double) WIDTH / Collections.max(shape.network().widths()));
    return new MemberRound.Run(
        shape,
        new Objective(problem().loss(), units, /* penalizesBiases= */ false, 0),
        IntStream.range(0, runs).map(k -> k < folds ? k : Folds.NONE).toArray(),
        batchSize / replicas(),
        STEP_SIZE * Math.sqrt(Math.min(1, (double) STEPS / steps) * widthRatio),
        Math.min(0.1, AVERAGING * STEPS / steps),
        Seeds.derive(problem().settings().get(FitOptions.SEED), "batches"));
  }

  MemberRows deal() {
    Rows positions = problem().rows().map(shape.embedding());
    HashShuffle shuffle =
        HashShuffle.of(
            workers(),
            problem().statistics().rows(),
            problem().width() + problem().statistics().labels().width() + 3);
    return placement.isGathered()
        ? MemberRows.whole(positions, shuffle)
        : MemberRows.dealt(positions, shuffle, replicas());
  }

  /** A task holds every run's state as it came, and its own runs' twice over. */
  private long taskBytes() {
    return Float.BYTES * shape.parameters() * (8L * runs + 16)
        + 2 * BatchBackprop.bytes(shape.network(), Math.max(512, batchSize / replicas()));
  }

  private long driverBytes() {
    return Float.BYTES * shape.parameters() * 20 * runs + placement.driverBytes();
  }

  private void check() {
    if (runs * shape.parameters() > Limits.NETWORK_PARAMETERS) {
      throw BadInputException.of(
          "these networks have %s parameters, and the limit is %s: lower --hidden or --members",
          runs * shape.parameters(), Limits.NETWORK_PARAMETERS);
    }
    placement.check();
    problem()
        .resources()
        .require(
            new Resources.Need(driverBytes(), taskBytes()),
            "training these networks",
            Message.of("lower --hidden, --members or --batch-size"));
  }

  String schemeName() {
    return folds > 0 ? problem().scheme().nameOfFirst(folds) : "none";
  }

  Map<String, Object> toDetails() {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("embed", true);
    details.put("members", (long) members);
    details.put("widths", shape.network().widths());
    details.put("parameters", members * shape.parameters());
    details.put("workers", (long) workers());
    details.put("batchSize", (long) batchSize);
    details.put("steps", steps);
    return details;
  }

  Plan describe(String method) {
    return Plan.of(
        method, problem(), toDetails(), schemeName(), List.of(TRAIN), driverBytes(), taskBytes());
  }
}
