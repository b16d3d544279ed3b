package representer.model.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** How a stored file shows that it is whole. */
public final class Checksums {
  private static final String KEY = "sha256";

  private Checksums() {}

  public static String sha256(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException impossible) {
      throw new AssertionError("every Java has SHA-256", impossible);
    }
  }

  /** Adds a checksum of the JSON without its white space, so reformatting does no harm. */
  public static JsonObject seal(JsonObject json) {
    json.addProperty(KEY, sha256(json.toString().getBytes(UTF_8)));
    return json;
  }

  /** Takes the checksum out, and throws {@link IllegalArgumentException} unless it matches. */
  public static JsonObject unseal(JsonObject json) {
    JsonElement checksum = json.remove(KEY);
    if (checksum == null
        || !checksum.getAsString().equals(sha256(json.toString().getBytes(UTF_8)))) {
      throw new IllegalArgumentException("its checksum does not match");
    }
    return json;
  }
}
