package representer.study;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.MathContext;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Names content by the first half of its SHA-256. */
public final class Digest {
  private static final int BYTES = 16;

  private Digest() {}

  public static String of(byte[] content) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(content), 0, BYTES);
    } catch (NoSuchAlgorithmException missing) {
      throw new IllegalStateException("every JVM has SHA-256", missing);
    }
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
