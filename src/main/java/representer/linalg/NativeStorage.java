package representer.linalg;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;

/**
 * One block from calloc. Pages never written cost nothing, so a triangular matrix takes about half
 * its square. A buffer holds under 2 GiB, hence several windows of whole rows.
 */
final class NativeStorage implements Storage {
  private static final long WINDOW_BYTES = 1L << 30;
  private static final int ALIGNMENT = 64;

  /**
   * The GNU allocator keeps blocks up to the largest that it has freed, and hands larger ones back
   * to the system. Their page faults would then cost more than a small matrix's arithmetic.
   */
  private static final long KEPT_BYTES = 16L << 20;

  static {
    Pointer.free(Pointer.malloc(KEPT_BYTES));
  }

  private final Pointer allocation;
  private final Pointer aligned;
  private final Buffer[] windows;
  private final int windowShift;
  private final int stride;
  private boolean freed;

  NativeStorage(Precision precision, int rows, int stride) {
    long rowBytes = (long) stride * precision.bytes();
    Pointer memory = Pointer.calloc(rows * rowBytes + ALIGNMENT, 1);
    if (memory == null || memory.isNull()) {
      throw new OutOfMemoryError("cannot allocate " + rows * rowBytes + " bytes outside the heap");
    }
    this.allocation = memory;
    this.aligned = new Address((memory.address() + ALIGNMENT - 1) & -ALIGNMENT);
    this.stride = stride;
    this.windowShift = 63 - Long.numberOfLeadingZeros(WINDOW_BYTES / rowBytes);
    this.windows = new Buffer[((rows - 1) >> windowShift) + 1];
    for (int w = 0; w < windows.length; w++) {
      long first = (long) w << windowShift;
      long bytes = Math.min(1L << windowShift, rows - first) * rowBytes;
      ByteBuffer window =
          new BytePointer(new Address(aligned.address() + first * rowBytes))
              .capacity(bytes)
              .asByteBuffer()
              .order(ByteOrder.nativeOrder());
      windows[w] = precision == Precision.FLOAT ? window.asFloatBuffer() : window.asDoubleBuffer();
    }
  }

  Pointer memory() {
    checkLive();
    return aligned;
  }

  @Override
  public FloatBuffer floats(int row) {
    checkLive();
    return (FloatBuffer) windows[row >> windowShift];
  }

  @Override
  public DoubleBuffer doubles(int row) {
    checkLive();
    return (DoubleBuffer) windows[row >> windowShift];
  }

  @Override
  public int start(int row) {
    return (row & ((1 << windowShift) - 1)) * stride;
  }

  @Override
  public void free() {
    freed = true;
    Pointer.free(allocation);
  }

  private void checkLive() {
    if (freed) {
      throw new IllegalStateException("a matrix was used after its arena closed");
    }
  }

  private static final class Address extends Pointer {
    Address(long at) {
      address = at;
    }
  }
}
