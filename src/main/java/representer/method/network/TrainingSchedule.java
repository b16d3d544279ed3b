package representer.method.network;

import java.util.LinkedHashMap;
import java.util.Map;
import representer.fit.FitOptions;
import representer.options.Settings;

/**
 * How a network is trained, with every default settled.
 *
 * @param rows the distinct rows, or an upper bound before they are dealt
 * @param isEven whether the workers' rows have about the same weight
 * @param work the steps of all workers, added up
 */
record TrainingSchedule(
    Settings settings,
    Architecture shape,
    long rows,
    int workers,
    boolean isEven,
    int batchSize,
    long work) {
  /** A round is worth a Spark job once each worker has this much to do. */
  private static final double ROUND_FLOPS = 4e10;

  /** What a row costs a step apart from its products, in the same measure. */
  private static final double ROW_FLOPS = 1e4;

  /** A run has at least this many rounds for each active worker, within these bounds. */
  private static final int ROUNDS_A_WORKER = 8;

  private static final int FEWEST_ROUNDS = 16;
  private static final int ENOUGH_ROUNDS = 100;
  private static final int FEWEST_LOCAL_STEPS = 8;

  /** Steps that follow each other number at least this times the root of all steps. */
  private static final double NEEDED_STEPS = 12;

  /** The polish may take this share of the epochs as passes, or at least this much arithmetic. */
  private static final double POLISH_SHARE = 0.15;

  private static final double POLISH_FLOPS = 2e9;

  static TrainingSchedule of(
      Settings settings, Architecture shape, long rows, int workers, boolean isEven) {
    long share = (rows + workers - 1) / workers;
    // A round that went over a small share many times would overfit it.
    int usual = rows <= 2_000 ? 64 : share <= 2_000 ? 32 : share <= 50_000 ? 128 : 256;
    int batchSize = (int) Math.min(share, settings.find(NetworkOptions.BATCH_SIZE).orElse(usual));
    long steps =
        settings
            .find(NetworkOptions.EPOCHS)
            .map(epochs -> Math.ceil((double) epochs * rows / workers / batchSize))
            .orElse(usualSteps(shape, rows) / Math.sqrt(workers))
            .longValue();
    return new TrainingSchedule(settings, shape, rows, workers, isEven, batchSize, steps * workers);
  }

  /** Returns the steps of a lone worker. Weight decay takes longer to work through many layers. */
  private static double usualSteps(Architecture shape, long rows) {
    return 3000 * Math.max(1, Math.min(shape.depth() - 2, 6)) + 30 * Math.sqrt((double) rows);
  }

  /** Returns the shorter run that validation makes for each fold and lambda. */
  TrainingSchedule draft() {
    long fewer = Math.max(work / 4, Math.min(work, 500L * workers));
    return new TrainingSchedule(settings, shape, rows, workers, isEven, batchSize, fewer);
  }

  /** Returns the same run once neurons have died, when a round has time for more steps. */
  TrainingSchedule with(Architecture narrower) {
    return new TrainingSchedule(settings, narrower, rows, workers, isEven, batchSize, work);
  }

  double epochs() {
    return (double) work * batchSize / rows;
  }

  /**
   * Returns the steps that follow each other. Taking turns would misweigh the rows of uneven
   * shares.
   */
  long steps() {
    boolean takesTurns = isEven && settings.find(NetworkOptions.LOCAL_STEPS).isEmpty();
    long needed = takesTurns ? (long) (NEEDED_STEPS * Math.sqrt((double) work)) : 0;
    return Math.max(work / workers, Math.min(work, needed));
  }

  Ramp ramp() {
    return Ramp.of(workers, meanActive());
  }

  private double meanActive() {
    return (double) work / steps();
  }

  int localSteps() {
    double heavy = ROUND_FLOPS / (batchSize * (shape.flopsARow() + ROW_FLOPS));
    double rounds =
        Math.max(FEWEST_ROUNDS, Math.min(ROUNDS_A_WORKER * meanActive(), ENOUGH_ROUNDS));
    int usual = (int) Math.max(FEWEST_LOCAL_STEPS, Math.min(heavy, Math.ceil(steps() / rounds)));
    return settings.find(NetworkOptions.LOCAL_STEPS).orElse(usual);
  }

  Optimizer optimizer() {
    return new Optimizer(
        isAdam(), settings.find(NetworkOptions.STEP_SIZE).orElse(usualStepSize()), steps());
  }

  private boolean isAdam() {
    return settings.get(NetworkOptions.OPTIMIZER).equals(NetworkOptions.ADAM);
  }

  /** Wide layers and long runs want smaller steps. */
  double usualStepSize() {
    int widest = shape.layers().stream().mapToInt(Architecture.Part::inputs).max().orElseThrow();
    // The momentum from round to round makes several workers' run a longer one.
    double length = steps() * Math.pow(meanActive(), 0.25);
    return isAdam()
        ? 0.55 / Math.sqrt(Math.max(widest, 32)) / Math.pow(Math.max(length, 100), 0.25)
        : 0.1 / shape.depth();
  }

  double passFlops() {
    return rows * shape.flopsARow();
  }

  /** Returns the passes over all rows that the polish may make. */
  int polishPasses() {
    double cheap = POLISH_FLOPS / (passFlops() + rows * ROW_FLOPS);
    return (int)
        Math.min(settings.get(FitOptions.MAX_ITER), Math.max(POLISH_SHARE * epochs(), cheap));
  }

  Map<String, Object> toDetails() {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("widths", shape.widths());
    details.put("workers", (long) workers);
    details.put("batchSize", (long) batchSize);
    details.put("steps", steps());
    details.put("localSteps", (long) localSteps());
    details.put("epochs", epochs());
    details.put("stepSize", optimizer().peak());
    return details;
  }

  /** Returns about how long the steps take, with this many workers running at once. */
  double seconds(int cores) {
    double flops = (double) steps() * batchSize * (shape.flopsARow() + ROW_FLOPS);
    return flops * Math.ceil(meanActive() / cores) / 4e10;
  }
}
