package representer.spark;

import com.univocity.parsers.common.TextParsingException;
import java.io.EOFException;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.ZipException;

/** Tells when one of Spark's readers failed because of the file, and says so in plain words. */
final class ReadFaults {
  private static final Pattern NOT_PARQUET =
      Pattern.compile(
          "CANNOT_READ_FILE_FOOTER|is not a Parquet file|UNABLE_TO_INFER_SCHEMA|PARQUET_COLUMN_DATA_TYPE_MISMATCH");
  private static final Pattern LIBSVM_PARSER =
      Pattern.compile("parseLibSVMRecord|computeNumFeatures");

  private ReadFaults() {}

  static Optional<String> explain(Throwable failure, Format format) {
    boolean reading =
        Failures.causes(failure).anyMatch(cause -> text(cause).contains("FAILED_READ_FILE"));
    return Failures.causes(failure)
        .flatMap(cause -> explain(cause, format, reading).stream())
        .findFirst();
  }

  private static Optional<String> explain(Throwable cause, Format format, boolean reading) {
    if (format == Format.LIBSVM
        && Arrays.stream(cause.getStackTrace())
            .anyMatch(frame -> LIBSVM_PARSER.matcher(frame.getMethodName()).find())) {
      return Optional.of(
          "each libsvm line must be a label, then index:value pairs between spaces, with indices that rise from 1 (not 0): "
              + text(cause)
                  .replace("requirement failed: ", "")
                  .replaceAll("(?s)^(.{200}).+", "$1..."));
    }
    if (format == Format.PARQUET && NOT_PARQUET.matcher(text(cause)).find()) {
      return Optional.of(
          "this is not whole Parquet with one schema; if it is in another format, name that with --format");
    }
    if (reading && (cause instanceof EOFException || cause instanceof ZipException)) {
      return Optional.of("a file is cut off or damaged: " + text(cause));
    }
    if (cause instanceof TextParsingException
        && cause.getCause() instanceof ArrayIndexOutOfBoundsException) {
      return Optional.of("a row has thousands more cells than the first row");
    }
    return Optional.empty();
  }

  private static String text(Throwable cause) {
    return String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
  }
}
