const user = null;
user?.greet(user.name);

/* events
write user = null
read user
condition user
*/
