package representer.linalg;

/** The width of a matrix's elements. */
public enum Precision {
  FLOAT,
  DOUBLE;

  /** Floats can square and sum values up to this size, and down to its inverse. */
  public static final double FLOAT_RANGE = 1e12;

  int bytes() {
    return this == FLOAT ? Float.BYTES : Double.BYTES;
  }
}
