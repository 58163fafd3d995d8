const [low, high] = '25';
if (low < high) console.log(high - low);

/* mutants
string '25'  => ''
negation low < high  => false
negation low < high  => true
relational <  => <=
relational <  => >
variable low  => high
variable high  => low
deletion console.log(high - low);  => ;
chaining .  => ?.
arithmetic -  => +
arithmetic high - low  => high
arithmetic high - low  => low
variable high  => low
variable low  => high
*/
