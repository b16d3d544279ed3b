package representer.study;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.MathContext;
import representer.model.internal.Checksums;

/** Names content by the first half of its SHA-256. */
public final class Digest {
  private static final int BYTES = 16;

  private Digest() {}

  public static String of(byte[] content) {
    return Checksums.sha256(content).substring(0, 2 * BYTES);
  }

  /** Writes a setting's value alike on every Java, whose shortest decimals differ. */
  public static String text(Object value) {
    return value instanceof Double number
        ? new BigDecimal(number).round(new MathContext(15)).stripTrailingZeros().toString()
        : value.toString();
  }

  public static String of(String text) {
    return of(text.getBytes(UTF_8));
  }
}
