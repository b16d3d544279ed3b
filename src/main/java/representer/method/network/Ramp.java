package representer.method.network;

/**
 * How many workers are active as a run goes: 1 + (last - 1) t^power, once a share t of its steps is
 * done. Early steps need few rows, so starting with one worker buys more steps for the same epochs.
 * The workers take turns, so that all rows are drawn about as often.
 *
 * @param last those active at the end
 */
record Ramp(int workers, double last, double power) {
  /** A steeper ramp would leave one worker alone for most of the run. */
  private static final double STEEPEST = 3;

  /** Returns the ramp with this mean. If that is all the workers, it is flat. */
  static Ramp of(int workers, double mean) {
    double last = Math.min(workers, 1 + (STEEPEST + 1) * (mean - 1));
    return new Ramp(workers, last, mean > 1 ? (last - 1) / (mean - 1) - 1 : 0);
  }

  double at(double done) {
    return 1 + (last - 1) * Math.pow(done, power);
  }

  /** Returns the integral of {@link #at}. */
  private double area(double done) {
    return done + (last - 1) * Math.pow(done, power + 1) / (power + 1);
  }

  /** Returns the workers of a round of some steps, from the first on, in a run of a length. */
  Turn turn(long first, int steps, long length) {
    double rounds = (double) length / steps;
    double before = rounds * area((double) first / length);
    double count = rounds * area((double) (first + steps) / length) - before;
    // Each round's fraction of a worker is carried over to the next. A half starts them off.
    double carried = (before + 0.5) % 1;
    return new Turn(
        workers, (long) (before + 0.5), (int) Math.max(1, Math.min(workers, carried + count)));
  }

  /** So many workers in a row, from a start on and round to the first again. */
  record Turn(int workers, long start, int count) {
    boolean has(int worker) {
      return Math.floorMod(worker - start, workers) < count;
    }
  }
}
