package representer.report;

/** Charts are laid out by measuring their text, which some slim Java images cannot do. */
final class NoFontsException extends RuntimeException {
  private static final long serialVersionUID = 1;

  NoFontsException(Throwable cause) {
    super(
        "Charts cannot be drawn, because the driver's Java has no fonts. Install fontconfig and a"
            + " font (on Debian, the packages fontconfig and fonts-dejavu-core).",
        cause);
  }
}
