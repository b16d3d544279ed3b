package representer.model.internal;

import java.io.Serializable;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import representer.Version;

/**
 * Where a model came from.
 *
 * @param data the training table's path, if it had one
 */
public record Provenance(String version, String java, String created, @Nullable String data)
    implements Serializable {

  public static Provenance now() {
    String created = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    return new Provenance(Version.current(), Runtime.version().toString(), created, null);
  }
}
