package representer.solver;

import java.io.Serializable;
import representer.data.Pass;
import representer.data.Rows;
import representer.data.RowsView;

/** Counts the work of one fit. */
public final class Effort {
  private int passes;
  private double flops;

  /** Returns the same rows, with every pass over them counted. */
  public Rows counting(Rows rows) {
    return new RowsView() {
      @Override
      public <A extends Serializable> A run(Pass<A> pass) {
        passes++;
        return rows.run(pass);
      }

      @Override
      public Rows source() {
        return rows;
      }
    };
  }

  /** Counts the additions and multiplications of matrix products and factorisations. */
  public void addFlops(double count) {
    flops += count;
  }

  public int passes() {
    return passes;
  }

  public double flops() {
    return flops;
  }
}
