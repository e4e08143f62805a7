// Runs both in Node and in the test. A call that throws gives the name of its error.
function attempt(call) {
  try {
    return call();
  } catch (error) {
    return error.name;
  }
}

function report(locales, currencyLocales, currencies) {
  const lines = [];
  const line = (values, ...args) => {
    const results = values.map((value) => attempt(() => value.toLocaleString(...args)));
    lines.push(`${JSON.stringify(args)} ${results.join(" | ")}`);
  };

  for (const locale of locales.split(" ")) {
    line([1234, -12345.6785, 1234567890.5, NaN, -Infinity], locale);
    line([0.256, -12.345, 12345.67], locale, { style: "percent" });
  }
  for (const locale of currencyLocales.split(" ")) {
    for (const currency of currencies.split(" ")) line([-1234.565], locale, { style: "currency", currency });
  }

  const edges = [0, -0, 0.5, 1.5, 2.5, -2.5, 1.005, 1.45, 0.0005, -0.0001, 0.1 + 0.2, 999.9995, 999999.5, 1e21, 1.2345e-7, 5e-324];
  const values = [...edges, 2 ** 53 + 2, Infinity, NaN, 0n, -1234n, 2n ** 70n, Object(1234.5), Object(1234n)];
  line([...values, Number.MAX_VALUE]);
  for (const options of [
    {},
    { maximumFractionDigits: 0 },
    { maximumFractionDigits: 1.9 },
    { maximumFractionDigits: "2" },
    { maximumFractionDigits: 20 },
    { minimumFractionDigits: 2 },
    { minimumFractionDigits: 5 },
    { minimumFractionDigits: 1, maximumFractionDigits: 2 },
    { minimumIntegerDigits: 2 },
    { minimumIntegerDigits: 5 },
    { minimumIntegerDigits: 5, useGrouping: false },
    { useGrouping: "min2", notation: undefined },
    { style: "percent", maximumFractionDigits: 1 },
    { style: "percent", minimumFractionDigits: 2 },
    { style: "currency", currency: "usd" },
    { style: "currency", currency: "CHF" },
    { style: "currency", currency: "USD", maximumFractionDigits: 0 },
    { style: "currency", currency: "JPY", minimumFractionDigits: 1 },
    { currency: "EUR" },
  ]) {
    line(values, undefined, options);
  }
  for (const useGrouping of [true, false, 0, null, "auto", "always", "min2"]) line([123, 1234, 12345], "es", { useGrouping });
  line([1, 12], "es", { minimumIntegerDigits: 4 });
  line([1, 12], "en-IN", { minimumIntegerDigits: 8 });
  for (const locale of ["DE-de", [], ["de", "en"], ["tlh", "de"], "", "en_US", "not a locale", null]) line([1234.5], locale);
  for (const options of [
    null,
    { style: "currency" },
    { style: "bold" },
    { minimumIntegerDigits: 0 },
    { minimumIntegerDigits: 22 },
    { maximumFractionDigits: -1 },
    { maximumFractionDigits: 101 },
    { maximumFractionDigits: "many" },
    { minimumFractionDigits: 3, maximumFractionDigits: 2 },
  ]) {
    line([1], "en", options);
  }

  const cycle = [1000.5];
  cycle.push(cycle);
  const own = { toLocaleString: (...args) => JSON.stringify(args[0] ?? "none") };
  const lists = [[1000.5, 2000n, null, undefined, "a", [3000.5]], new Array(2), cycle, [own], new Float64Array([1000.5, 2]), new BigInt64Array([1000n])];
  line(lists);
  line(lists, "de", { minimumFractionDigits: 2 });

  const borrowed = [Number, BigInt, Uint8Array].map((type) => attempt(() => type.prototype.toLocaleString.call("1", "en")));
  const described = [Number, BigInt, Array, Uint8Array].map(({ prototype }) => {
    const { name, length } = prototype.toLocaleString;
    return `${name}/${length}/${Object.keys(prototype).length}`;
  });
  lines.push(borrowed.join(" | "), described.join(" | "));
  return lines.join("\n");
}
