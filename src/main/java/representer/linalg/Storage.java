package representer.linalg;

import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;

/** Zeroed memory for one matrix, wherever the BLAS in use works fastest. */
interface Storage {
  /** Returns the buffer that holds a row. It is only ever read and written by absolute index. */
  FloatBuffer floats(int row);

  DoubleBuffer doubles(int row);

  /** Returns where a row starts in its buffer. */
  int start(int row);

  void free();
}
