// Sample figures, so that the example needs no network.
const HIGHS_IN_CELSIUS = {
  Lisbon: [17, 18, 16],
  Oslo: [-2, 0, -5],
  Nairobi: [26, 27, 25],
};

/**
 * Get a city's daily high temperatures, starting today.
 * @tool get_forecast
 * @readonly
 */
export function getForecast(
  city: keyof typeof HIGHS_IN_CELSIUS,
  /** @integer @minimum 1 @maximum 3 */ days = 1,
  unit: "celsius" | "fahrenheit" = "celsius",
) {
  const highs = HIGHS_IN_CELSIUS[city]
    .slice(0, days)
    .map((high) => (unit === "celsius" ? high : Math.round(high * 1.8 + 32)));
  return { city, unit, highs };
}
