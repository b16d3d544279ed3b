package representer.linalg;

/** The width of a matrix's elements. */
public enum Precision {
  FLOAT,
  DOUBLE;

  public int bytes() {
    return this == FLOAT ? Float.BYTES : Double.BYTES;
  }
}
