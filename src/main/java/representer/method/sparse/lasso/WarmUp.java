package representer.method.sparse.lasso;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import representer.fit.Progress;
import representer.options.Settings;
import representer.rows.Block;
import representer.rows.BlockBuilder;
import representer.rows.LocalRows;
import representer.rows.sample.Folds;
import representer.table.Columns;
import representer.table.Table;

/**
 * Fits toy tables, so that a lasso's classes are loaded and its loops compiled. On a table that one
 * machine holds, that otherwise takes longer than the fit itself.
 */
final class WarmUp {
  private static final int ROWS = 2000;
  private static final int FEW_COLUMNS = 12;
  private static final int MANY_COLUMNS = 300;
  private static final int ROUNDS = 2;

  private WarmUp() {}

  static void run(LassoMethod method, Settings settings) {
    Settings toy =
        Settings.of(
            LassoOptions.ALL,
            Map.of(
                "dictionary", settings.get(LassoOptions.DICTIONARY),
                "size", "4096",
                "path-length", "20",
                "min-ratio", "0.02",
                "select", "last"));
    List<Table> tables =
        LassoOptions.isLinear(settings)
            ? List.of(
                table(MANY_COLUMNS, BlockBuilder.Storage.DENSE),
                table(MANY_COLUMNS, BlockBuilder.Storage.SPARSE))
            : List.of(table(FEW_COLUMNS, BlockBuilder.Storage.DENSE));
    for (int round = 0; round < ROUNDS; round++) {
      tables.forEach(table -> method.fit(table, toy, Progress.silent()));
    }
  }

  private static Table table(int width, BlockBuilder.Storage storage) {
    SplittableRandom random = new SplittableRandom(0);
    BlockBuilder builder = new BlockBuilder(width, 1, storage);
    List<Block> blocks = new ArrayList<>();
    int stride = storage == BlockBuilder.Storage.SPARSE ? 8 : 1;
    for (int i = 1; i <= ROWS; i++) {
      double y = random.nextGaussian();
      for (int j = random.nextInt(stride); j < width; j += 1 + random.nextInt(stride)) {
        double x = random.nextGaussian();
        builder.put(j, x);
        y += j < 4 ? x + Math.abs(x) : 0;
      }
      builder.endRow(new double[] {y}, 0, 1, Folds.NONE);
      if (i % (ROWS / 2) == 0) {
        blocks.add(builder.take());
      }
    }
    List<String> names = IntStream.range(0, width).mapToObj(j -> "x" + j).toList();
    return new Table(
        new LocalRows(blocks), new Columns(names, List.of("y"), List.of(), false), 0, 0);
  }
}
