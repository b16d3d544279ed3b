package representer.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.Type;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.model.internal.ModelFolder;

/**
 * Where a table is to be written: one text file, or a Parquet folder. It is made beside that place
 * and moved in once whole, so a failure leaves what was there.
 */
public final class Output {
  private static final String FLAG = "output";
  private static final Pattern PARQUET_PART =
      Pattern.compile("\\.?(part-.*\\.parquet|_SUCCESS)(\\.crc)?");

  private final String flag;
  private final String name;
  private final Path target;
  private final Format format;
  private final Configuration conf;
  private final FileSystem files;

  private Output(String flag, String name, @Nullable Format format, Configuration conf)
      throws IOException {
    Path path = HadoopFiles.path(name);
    this.flag = flag;
    this.name = name;
    this.format = format == null ? Format.of(path) : format;
    this.conf = conf;
    this.files = HadoopFiles.system(path, conf);
    this.target = resolved(path, conf);
  }

  /**
   * Checks that the path may be written, before any work.
   *
   * @param format null to go by the extension
   */
  public static Output open(
      String path, @Nullable Format format, boolean overwrite, Configuration conf)
      throws IOException {
    Output output = new Output(FLAG, path, format, conf);
    if (output.isOccupied() && !overwrite) {
      throw output.needsOverwrite();
    }
    return output;
  }

  /**
   * Like {@link #open}, for predictions on a table, which must not disturb that table. They may
   * replace earlier predictions unasked.
   */
  public static Output beside(TableFile input, String path, boolean overwrite, Configuration conf)
      throws IOException {
    Output output = new Output(FLAG, path, null, conf);
    output.checkApartFrom(input);
    if (output.format == Format.LIBSVM) {
      throw new BadInputException("predictions are written as .csv or .parquet, not as libsvm");
    }
    if (output.isOccupied() && !overwrite && !output.holdsPredictions()) {
      throw output.needsOverwrite();
    }
    return output;
  }

  /** Like {@link #open}, for one small file of delimited text that is named by the given flag. */
  public static Output ofText(String flag, String path, boolean overwrite, Configuration conf)
      throws IOException {
    Output output = new Output(flag, path, null, conf);
    if (output.format != Format.CSV) {
      throw new BadInputException(
          "--%s is written as text: give it a name that ends in .csv".formatted(flag));
    }
    if (output.isOccupied() && !overwrite) {
      throw output.needsOverwrite();
    }
    return output;
  }

  /** Like {@link #open}, for an HTML page that is named by the given flag. */
  public static Output ofPage(String flag, String path, boolean overwrite, Configuration conf)
      throws IOException {
    if (!path.matches("(?is).*\\.html?")) {
      throw new BadInputException(
          "--%s is written as a web page: give it a name that ends in .html".formatted(flag));
    }
    return ofText(flag, path, overwrite, conf);
  }

  /** Refuses a path that would disturb a table that is read. */
  public void checkApartFrom(TableFile input) throws IOException {
    for (Path root : input.roots()) {
      if (holds(resolved(root, conf), target) || holds(target, resolved(root, conf))) {
        throw refusal("is the input, or overlaps it");
      }
    }
  }

  /** Refuses a path that a model is about to take. */
  public void checkApartFromModel(String folder) throws IOException {
    Path model = resolved(HadoopFiles.path(folder), conf);
    if (holds(target, model) || target.equals(new Path(model, ModelFolder.MANIFEST))) {
      throw refusal("is where the model goes");
    }
  }

  /** Says whether one path is the other, or lies under it. */
  public static boolean liesIn(String inner, String outer, Configuration conf) throws IOException {
    return holds(resolved(HadoopFiles.path(outer), conf), resolved(HadoopFiles.path(inner), conf));
  }

  private static boolean holds(Path outer, Path inner) {
    return (inner + "/").startsWith(outer + "/");
  }

  private BadInputException refusal(String problem) {
    return new BadInputException("%s %s: choose another --%s".formatted(name, problem, flag));
  }

  /** Returns the one spelling of a path, through any links. */
  private static Path resolved(Path path, Configuration conf) throws IOException {
    FileSystem files = HadoopFiles.system(path, conf);
    return files.makeQualified(
        files instanceof RawLocalFileSystem local
            ? new Path("file", null, local.pathToFile(path).getCanonicalPath())
            : path);
  }

  /** Says whether writing would replace anything, and refuses what must never be replaced. */
  private boolean isOccupied() throws IOException {
    if (!files.exists(target)) {
      HadoopFiles.checkParents(files, target);
      return false;
    }
    FileStatus status = files.getFileStatus(target);
    if (status.isDirectory()) {
      if (files.listStatus(target).length == 0) {
        return false;
      }
      PathFilter foreign = entry -> !PARQUET_PART.matcher(entry.getName()).matches();
      if (format != Format.PARQUET || files.listStatus(target, foreign).length > 0) {
        throw refusal("is a folder that is no earlier output, and will not be replaced");
      }
    } else if (target.getName().matches("model\\.json|.*\\.npy")
        && files.exists(new Path(target.getParent(), ModelFolder.MANIFEST))) {
      throw refusal("is part of a model");
    } else if (files instanceof RawLocalFileSystem local && !local.pathToFile(target).isFile()) {
      throw refusal("is not an ordinary file");
    }
    return status.isDirectory() || status.getLen() > 0;
  }

  private BadInputException needsOverwrite() {
    return new BadInputException(name + " already exists: add --overwrite to replace it");
  }

  private boolean holdsPredictions() {
    try {
      return existingColumns().stream().anyMatch(Predictions::isPrediction);
    } catch (IOException | RuntimeException noTable) { // Parquet's refusals have no narrower type.
      return false;
    }
  }

  private List<String> existingColumns() throws IOException {
    InputFiles old = InputFiles.find(target.toString(), conf);
    if (format != Format.PARQUET) {
      return CsvHead.read(old, new ReadOptions(format, String.valueOf(csv().delimiter()), true))
          .names();
    }
    try (ParquetFileReader part =
        ParquetFileReader.open(HadoopInputFile.fromPath(old.files().get(0), conf))) {
      return part.getFileMetaData().getSchema().getFields().stream().map(Type::getName).toList();
    }
  }

  Format format() {
    return format;
  }

  CsvWriter csv() {
    return new CsvWriter(
        target.getName().matches("(?i).*\\.(tsv|tab)(\\.gz|\\.bz2)?") ? '\t' : ',');
  }

  /** Writes lines in the order of their input, and returns how many there were. */
  long writeText(@Nullable String header, JavaRDD<Pieces.Line> lines) {
    return staged(
        staging -> {
          List<Pieces.Piece> pieces = Pieces.write(lines, staging, conf);
          try (OutputStream out = begin(staging)) {
            out.write((header == null ? "" : header + "\n").getBytes(UTF_8));
            for (Pieces.Piece piece : pieces) {
              Path path = new Path(staging, piece.name());
              try (InputStream in = files.open(path)) {
                in.transferTo(out);
              }
              files.delete(path, false);
            }
          }
          commit(staging);
          return pieces.stream().mapToLong(Pieces.Piece::lines).sum();
        });
  }

  /** Writes rows of cells from this process, without Spark, and returns how many there were. */
  public long writeRows(List<String> header, Iterator<Object[]> rows) {
    CsvWriter csv = csv();
    return staged(
        staging -> {
          long count = 0;
          try (Writer out = new BufferedWriter(new OutputStreamWriter(begin(staging), UTF_8))) {
            out.write(csv.line(header.toArray()) + "\n");
            for (; rows.hasNext(); count++) {
              out.write(csv.line(rows.next()) + "\n");
            }
          }
          commit(staging);
          return count;
        });
  }

  /** Writes one text from this process, without Spark. */
  public void writeWhole(String text) {
    staged(
        staging -> {
          try (OutputStream out = begin(staging)) {
            out.write(text.getBytes(UTF_8));
          }
          commit(staging);
          return text.length();
        });
  }

  /** Starts the one text file, compressed if its name says so. */
  private OutputStream begin(Path staging) throws IOException {
    CompressionCodec codec = new CompressionCodecFactory(conf).getCodec(target);
    OutputStream raw = HadoopFiles.create(files, new Path(staging, "whole"));
    return codec == null ? raw : codec.createOutputStream(raw);
  }

  private void commit(Path staging) throws IOException {
    if (files.exists(target) && files.getFileStatus(target).isDirectory()) {
      files.delete(target, /* recursive= */ false);
    }
    HadoopStore.replace(files, new Path(staging, "whole"), target);
  }

  /** Writes a folder with a file for each partition, and returns the number of rows. */
  long writeParquet(SparkSession spark, JavaRDD<Row> rows, StructType schema) {
    LongAccumulator count = spark.sparkContext().longAccumulator();
    JavaRDD<Row> counted =
        rows.map(
            row -> {
              count.add(1);
              return row;
            });
    return staged(
        staging -> {
          Path whole = new Path(staging, "whole");
          Frames.caseSensitive(spark)
              .createDataFrame(counted, schema)
              .write()
              .parquet(whole.toString());
          Path old = new Path(staging, "old");
          boolean replacing = files.exists(target);
          if (replacing && !files.rename(target, old)) {
            throw new IOException("could not replace " + name);
          }
          boolean moved = false;
          try {
            moved = files.rename(whole, target);
          } finally {
            if (!moved && replacing) {
              files.rename(old, target);
            }
          }
          if (!moved) {
            throw new IOException("could not move the new table to " + name);
          }
          return count.sum();
        });
  }

  private interface Writing {
    long in(Path staging) throws IOException;
  }

  private long staged(Writing writing) {
    Path staging = new Path(target.getParent(), ".representer-" + UUID.randomUUID());
    try {
      try {
        return writing.in(staging);
      } finally {
        files.delete(staging, true);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
