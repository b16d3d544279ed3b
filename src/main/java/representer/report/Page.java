package representer.report;

import java.util.List;
import java.util.stream.Collectors;

/** One HTML file that needs no other and runs no script. Every argument is plain text. */
public final class Page {
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <style>
      body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; margin: 2em auto;
        max-width: 1200px; padding: 0 12px; overflow-wrap: break-word }
      h1 { font-size: 1.6em; line-height: 1.25 } h3 { font-size: 1.1em; margin-top: 1.6em }
      h2 { font-size: 1.3em; margin-top: 1.8em; border-bottom: 1px solid #ccc }
      p { max-width: 52em } .warning { border-left: 4px solid #d55e00; padding-left: .7em }
      .table { overflow-x: auto; margin: 1em 0 }
      table { border-collapse: collapse; font-variant-numeric: tabular-nums }
      th, td { text-align: left; vertical-align: top; padding: .15em 1.4em .15em 0; border-bottom: 1px solid #e4e4e4 }
      .wide td { white-space: nowrap }
      .charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 340px), 1fr));
        gap: 1.4em 24px; margin: 1.2em 0 }
      figure { margin: 0; max-width: 520px; break-inside: avoid }
      svg { display: block; width: 100%; height: auto } figcaption { font-size: .88em; color: #444 }
      @media (max-width: 600px) { table { font-size: .85em } th, td { padding-right: .7em } }
      </style>
      """;

  private static final int MOST_WRAPPED = 5;

  private final StringBuilder html = new StringBuilder(HEAD);

  Page(String title) {
    html.append(element("title", title)).append('\n').append(element("h1", title)).append('\n');
  }

  public Page heading(String text) {
    return line(element("h2", text));
  }

  public Page subheading(String text) {
    return line(element("h3", text));
  }

  public Page sentence(String text) {
    return line(element("p", text));
  }

  Page warning(String text) {
    return line("<p class=\"warning\">" + Text.escape(text) + "</p>");
  }

  /** Adds a table; an empty {@code header} leaves that row out. */
  public Page table(List<String> header, List<List<String>> rows) {
    // Many columns scroll sideways on a phone, where wrapping would break each number.
    line("<div class=\"table%s\"><table>".formatted(header.size() > MOST_WRAPPED ? " wide" : ""));
    if (!header.isEmpty()) {
      row("th", header);
    }
    rows.forEach(cells -> row("td", cells));
    return line("</table></div>");
  }

  /** Adds charts, side by side as far as there is room. */
  Page charts(List<Chart> charts) {
    line("<div class=\"charts\">");
    for (Chart chart : charts) {
      line("<figure>" + chart.svg() + element("figcaption", chart.reading()) + "</figure>");
    }
    return line("</div>");
  }

  public String html() {
    return html + "</html>\n";
  }

  private void row(String tag, List<String> cells) {
    line(
        cells.stream()
            .map(cell -> element(tag, cell))
            .collect(Collectors.joining("", "<tr>", "</tr>")));
  }

  private Page line(String markup) {
    html.append(markup).append('\n');
    return this;
  }

  private static String element(String tag, String text) {
    return "<" + tag + ">" + Text.escape(text) + "</" + tag + ">";
  }
}
