package representer;

import java.util.ResourceBundle;

/** The release of Representer on the class path. */
public final class Version {
  private Version() {}

  /** Returns the release number, such as {@code 0.1.0}. */
  public static String current() {
    return ResourceBundle.getBundle("representer.version").getString("version");
  }
}
