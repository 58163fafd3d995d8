const RATES = { home: 4, abroad: 12 };

export function shipping({ weight, zone, total }) {
  let cost = RATES[zone];
  if (weight > 5) {
    cost += weight * 0.5; // should charge only for what is over 5 kg
  }
  if (zone === 'home' && total >= 100) {
    cost = 0;
  }
  return cost;
}
