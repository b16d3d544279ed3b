package representer.fit;

import java.util.List;
import java.util.function.DoubleSupplier;

/** Follows a fit through its stages: estimates the time left, and shares out a time limit. */
public final class Schedule {
  /** How many seconds of evidence the cost model's own speed is worth. */
  private static final double PRIOR_SECONDS = 3;

  /** A stage, and the seconds that the cost model expects of it. */
  public record Stage(String name, double seconds) {}

  private final List<Stage> stages;
  private final double limit;
  private final DoubleSupplier clock;
  private final Progress progress;
  private final double start;
  private int stage;
  private double stageStart;
  private double latest;
  private double done;

  /** Solvers that run side by side share it, so it is only ever set. */
  private volatile boolean cutShort;

  /**
   * @param limit the seconds allowed, or infinity
   * @param clock the seconds since the fit began
   */
  public Schedule(List<Stage> stages, double limit, DoubleSupplier clock, Progress progress) {
    this.stages = List.copyOf(stages);
    this.limit = limit;
    this.clock = clock;
    this.progress = progress;
    this.start = clock.getAsDouble();
  }

  /** Moves on to the next stage of this name. */
  public void begin(String name) {
    while (!stages.get(stage).name().equals(name)) {
      stage++;
    }
    stageStart = clock.getAsDouble();
    report("");
  }

  public void report(String detail) {
    double now = now();
    double spent = now - stageStart;
    double left = Math.max(slowness() * expected(stage, stage + 1) - spent, spent / 4) + later();
    done = Math.max(done, now / (now + Math.min(left, Math.max(limit - now, now / 20))));
    progress.update(stages.get(stage).name(), detail, done);
  }

  /**
   * Says whether work expected to take this long would overrun the stage's share of the limit. The
   * caller must then stop, and the fit counts as cut short.
   */
  public boolean isOutOfTime(double seconds) {
    double now = now();
    double share = expected(stage, stage + 1) / expected(stage, stages.size());
    double deadline = Math.max(limit - 2 * later(), stageStart + (limit - stageStart) * share);
    boolean out = now + seconds > deadline;
    if (out) {
      cutShort = true;
    }
    return out;
  }

  /** Says whether the whole limit is spent, in which case too the fit counts as cut short. */
  public boolean isPastLimit() {
    boolean past = now() > limit;
    if (past) {
      cutShort = true;
    }
    return past;
  }

  public boolean wasCutShort() {
    return cutShort;
  }

  /** Returns the seconds since the fit began. */
  public double now() {
    latest = clock.getAsDouble();
    return latest;
  }

  private double later() {
    return slowness() * expected(stage + 1, stages.size());
  }

  /** Real seconds to each expected one: over the stages finished, or this one too if it is late. */
  private double slowness() {
    return Math.max(
        (stageStart - start + PRIOR_SECONDS) / (expected(0, stage) + PRIOR_SECONDS),
        (latest - start + PRIOR_SECONDS) / (expected(0, stage + 1) + PRIOR_SECONDS));
  }

  private double expected(int from, int to) {
    return stages.subList(from, to).stream().mapToDouble(Stage::seconds).sum();
  }
}
