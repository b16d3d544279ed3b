package representer.method.sparse.measure;

/** How hard a local search looks. */
enum SearchDepth {
  DRAFT(0.25, 1, 24),
  ROUND(1, 1, 64),

  /** The search behind a fit's final gap. */
  FINAL(1, 16, 80);

  private final double share;
  private final int repeats;
  private final int steps;

  SearchDepth(double share, int repeats, int steps) {
    this.share = share;
    this.repeats = repeats;
    this.steps = steps;
  }

  /** Returns its random starts, as a share of a round's. */
  double share() {
    return share;
  }

  /** Returns how many times it draws them. */
  int repeats() {
    return repeats;
  }

  /** Returns the steps that each start climbs. */
  int steps() {
    return steps;
  }
}
