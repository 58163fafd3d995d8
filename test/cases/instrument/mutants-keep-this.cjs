console.log(Array.of.name.toUpperCase());

/* mutants
deletion console.log(Array.of.name.toUpperCase());  =>
chaining .  => ?.
method toUpperCase  => toLowerCase
method Array.of.name.toUpperCase()  => Array.of.name
chaining .  => ?.
chaining .  => ?.
chaining .  => ?.
*/
