package representer.score;

import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import representer.BadInputException;
import representer.model.internal.Fitted;
import representer.rows.Block;
import representer.rows.BlockBuilder;
import representer.rows.LocalRows;
import representer.rows.Rows;
import representer.rows.stats.Scaling;
import representer.table.Columns;
import representer.table.Names;
import representer.table.Pull;
import representer.table.RowIssues;
import representer.table.SchemeColumns;
import representer.table.Table;
import representer.table.encode.ModelReader;
import representer.table.read.Engine;
import representer.table.read.Layout;
import representer.table.read.Partitions;
import representer.table.read.Source;

/** A table's rows as a saved model sees them: matched by name, and scaled. */
public final class ModelRows {
  private ModelRows() {}

  /** Reads no labels. */
  public static Rows features(Source source, Fitted fitted, @Nullable String weight) {
    return scaled(read(source, fitted, List.of(), weight), fitted.scaling());
  }

  /** Returns the features that the model uses, unscaled. Labels are NaN unless it has them all. */
  public static Rows unscaled(Source source, Fitted fitted, @Nullable String weight) {
    List<String> labels = fitted.columns().labels();
    boolean reads = Names.matching(source.columns(), labels).size() == labels.size();
    return read(source, fitted, reads ? labels : List.of(), weight);
  }

  private static Rows read(
      Source source, Fitted fitted, List<String> labels, @Nullable String weight) {
    return source
        .engine()
        .rows(source.blocksFor(fitted.columns(), fitted.scaling(), labels, weight));
  }

  /** Lends the rows that have labels, cached for many passes. */
  public static <T> T labelled(
      Source source, Fitted fitted, @Nullable String weight, Function<Table, T> work) {
    Columns columns = fitted.columns();
    Engine engine = source.engine();
    Partitions<Block> read =
        source
            .holding(Layout.MOST_LOCAL_ROWS)
            .blocksFor(columns, fitted.scaling(), columns.labels(), weight);
    Partitions<Block> blocks =
        read.map((part, own) -> Pull.flatMap(own, block -> withLabels(block, columns)));
    read.cache();
    try {
      long[] counts = blocks.sizes(Block::rows);
      long rows = Arrays.stream(counts).sum();
      if (rows == 0) {
        throw new BadInputException("there are no rows with a label and a weight above 0");
      }
      long unlabelled = Arrays.stream(read.sizes(Block::rows)).sum() - rows;
      RowIssues rowIssues = source.rowIssues(rows + unlabelled);
      Layout layout =
          new Layout(counts, fitted.scaling().columns().length + columns.labels().size());
      int cores = engine.tasks().parallelism();
      if (!layout.isSmall() && !layout.suits(cores)) {
        blocks = engine.spread(blocks, layout, layout.partitionsFor(cores));
        blocks.cache();
      }
      Rows all =
          layout.isSmall()
              ? new LocalRows(
                  layout.cut(LocalRows.gather(engine.rows(blocks)).blocks()), engine.tasks())
              : engine.rows(blocks);
      return work.apply(
          new Table(
              scaled(all, fitted.scaling()),
              columns,
              0,
              SchemeColumns.NONE,
              unlabelled,
              rowIssues.badRows(),
              rowIssues.warnings()));
    } finally {
      read.free();
      blocks.free();
    }
  }

  private static Rows scaled(Rows rows, Scaling scaling) {
    return rows.map(block -> block.withX(scaling.applyToKept(block.x())));
  }

  private static Iterator<Block> withLabels(Block block, Columns columns) {
    BlockBuilder kept = new BlockBuilder(block.width(), block.labels());
    for (int i = 0; i < block.rows(); i++) {
      double label = block.y()[i * block.labels()];
      if (columns.isClassification() && label == ModelReader.UNSEEN) {
        throw BadInputException.of(
            "'%s' holds a class that the model was not trained on: leave those rows out",
            columns.labels().get(0));
      }
      if (!Double.isNaN(label)) {
        kept.add(block, i);
      }
    }
    return kept.isEmpty() ? Collections.emptyIterator() : List.of(kept.take()).iterator();
  }
}
