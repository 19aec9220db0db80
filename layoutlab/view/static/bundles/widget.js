var ge=e=>e.length>21?`\u2026${e.slice(-20)}`:e;function he(e,t){let n=[];for(let s=e;s<t;s++)n.push(s);return n}function Mt({boxes:e,looks:t,tensors:n,types:s,typeOf:r,groups:o,segments:l,placed:i,...a}){let p=0;function d(h){let[x,w,f,g]=t[h[0]],v=he(p,p+h[2]);return p+=v.length,{kind:x,title:w,label:f,size:g,name:h[1],writes:v,reads:h.slice(3)}}function m(h,x){let[w,f,g,v]=s[r[x]];return{name:h,
type:w,bytes:f,shape:g,size:v}}let u=([h,x,w,f,g],v)=>({title:h,backward:w,enters:f,leaves:g,boxes:he(l[v-1]?.[1]??0,x),...i[v]});return{...a,boxes:e.map(d),tensors:n.map(m),groups:o.map(([h,x,w,f,g],v)=>({id:v,title:h,first:x,last:w,parent:f,isFusion:g})),segments:l.map(u)}}function Tt(e,t,n){for(let[s,r]of Object.entries(t))s.startsWith("on")?e.addEventListener(s.slice(2),r):r!==!1&&r!=null&&e.setAttribute(s,r===!0?"":r);return N(e,n)}function N(e,...t){e.replaceChildren();for(let n of t.flat(1/0))n!=null&&n!==!1&&e.append(n);return e}function Et(e,t){let n=new Set(t);for(let r of[...e.children])n.has(r)||r.remove();let s=e.firstElementChild;for(let r of t)r===s?s=r.
nextElementSibling:e.insertBefore(r,s)}function c(e,t={},...n){return Tt(document.createElement(e),t,n)}function Te(e,t){function n(){o.value!==o.defaultValue&&(o.defaultValue=o.value,t(o))}let o=c("input",{spellcheck:"false",onkeydown:l=>l.key==="Enter"&&n(),onblur:()=>o.getRootNode().activeElement!==o&&n(),...e});return o}function Ee(e,t){let n=e.value!==e.defaultValue&&e.getRootNode().activeElement===
e;e.defaultValue=t,!n&&e.value!==t&&(e.value=t)}function E(e,t={},...n){return Tt(document.createElementNS("http://www.w3.org/2000/svg",e),t,n)}function Oe(e,t,n,s){let r=s*Math.SQRT2;return e==="in-kernel"?`M${t-r/2} ${n-r/2}h${r}v${r}h${-r}z`:`M${t} ${n-s}l${s} ${s}l${-s} ${s}l${-s} ${-s}z`}function Ce(e,t){e.getAttribute("class")!==t&&e.setAttribute("class",t)}function Le(e){let t=c("span",{class:"\
size-bar"});return t.style.setProperty("--value",e),t}function Ae(e,t){return e.style.setProperty("--largest",t.find(({scale:n})=>n)?.scale()??1),e}var Ot=9,Do="Letters name the axes as they lie in memory. Digits give their places in that tensor's own shape, so NCHW and NHWC are both 0123 where the shape itself is in that order.";function Fo(e){let t=e.filter(({letters:n})=>n);return new Set(t.map(({digits:n})=>n)).size<new Set(t.map(({letters:n,digits:s})=>n+s)).size}function Ct(e){return E("svg",{class:`edge ${e}`,width:28,height:8},E("path",
{class:"line",d:"M1 4H27"}))}function jo(){return E("svg",{width:18,height:12},E("rect",{class:"backward",x:1,y:1,width:16,height:10,rx:3}))}function ne(e){return E("svg",{width:14,height:14},E("path",{class:`mark ${e}`,d:Oe(e,7,7,5.5)}))}function Lt(e,t){let n=c("div",{class:"legend"}),s=(r,o,l)=>c("span",{title:r},o,l);return{element:n,update(r){let o=e.entries();N(n,o.slice(0,Ot).map(({key:l,count:i})=>s(
`${i} tensors, with their axes from outermost to innermost`,Ct(e.classOf(l)),l)),o.length>Ot&&s("Read their labels",Ct("order-other"),"others"),c("span",{class:"spacer"}),Fo(e.inUse())&&c("span",{class:"muted hint",title:Do},"digits count a tensor's own axes"),t.segments.some(({backward:l})=>l)&&s("Autograd runs these nodes to get the gradients",jo(),"backward pass"),s("A transpose or reshape of t\
he model moves data",ne("explicit"),"explicit copy"),s("A use needs another layout than its tensor has",ne("inserted"),"inserted copy"),r.copies.some(({kind:l})=>l==="in-kernel")&&s("The operator copies inside itself",ne("in-kernel"),"in-kernel copy"),r.padded.length>0&&s("With its padding, a tensor takes this many times its size",c("b",{class:"padding"},"\xD72"),"padded"),r.ambiguous.length>0&&s(
"Other dim orders describe the same bytes",c("b",{},"*"),"ambiguous"))}}}function Ge(e){let t=[],n=e.tensors.map(()=>[]),s=e.boxes.map(i=>i.reads.length>1?[...new Set(i.reads)]:i.reads);e.boxes.forEach((i,a)=>{for(let p of i.writes)t[p]=a;for(let p of s[a])n[p].push(a)});let r=i=>s[i].map(a=>t[a]),o=i=>e.boxes[i].writes.flatMap(a=>n[a]);function l(i,a){let p=new Set([i]);for(let d of p)for(let m of a(d))p.add(m);return p}return{writers:t,readers:n,reads:s,producers:r,consumers:o,
reach:l}}function U(e){if(e<1024)return`${e} B`;let t=["KiB","MiB","GiB","TiB"],n=e/1024;for(;n>=1023.5&&t.length>1;)n/=1024,t.shift();return`${n.toFixed(n>=99.95?0:1)} ${t[0]}`}var ce=e=>e?`${e>0?"+":"\u2212"}${U(Math.abs(e))}`:"\xB10",Y=(e,t=e.strategy)=>e.totals.find(n=>n.strategy===t),We=e=>e.same?`${e.from}, ${e.same}`:`${e.from} \u2192 ${e.to}`;var ve={error:"\u26A0 ",unmodelled:"\u26A0 ",unsure:"\u26A0 ",check:"? "},Ho={key:"",letters:"",digits:""},Go={of:e=>e.bytes??0,sum:e=>e.some(t=>t.bytes===null)?"size ?":U(e.reduce((t,n)=>t+n.bytes,0)),about:e=>`${e.from} \u2192 ${e.to}, ${e.size}`},Wo=({letters:e,digits:t})=>({key:"",letters:"",digits:`${e||t}?`});function At(e,t,{changes:n,editedBox:s,settled:r}){let o=d=>e.orders[e.tensorOrders[d]];
function l(d){return!r||!o(d).key?o(d):r.orders.has(d)?r.orders.get(d):r.wanted.has(d)?Wo(r.wanted.get(d)):Ho}let i=d=>l(d).digits===o(d).digits,a=new Map;for(let[d,m]of e.copies.entries())(!r||r.copies.has(d))&&a.set(m.box,[...a.get(m.box)??[],m]);let p=e.notices.filter(({kind:d,box:m})=>d in ve&&(!r||d!=="error"||r.boxes.has(m))).reverse();return{orderOf:l,classOf:d=>t.classOf(l(d).key),copiesAt:a,
scale:Go,largestCopy:e.copies.reduce((d,m)=>Math.max(d,m.bytes??0),1),flags:new Map(p.map(({box:d,kind:m})=>[d,m])),padded:new Map(e.padded.filter(({tensor:d})=>i(d)).map(d=>[d.tensor,d])),pruned:new Set(e.pruned),ambiguous:new Set(e.ambiguous.filter(i)),pinned:new Set(e.pins.map(d=>d.tensor)),changed:r?new Map([...r.fresh].map(d=>[d,""])):n?.tensors??new Map,flashes:!0,editedBox:r?.box??s??0}}var Uo=8;function Nt(e,t=""){let n=0;for(;n<e.length&&e[n]===t[n];)n++;let s=e.lastIndexOf("/",n-1);return n&&s>Uo?`\u2026${e.slice(s)}`:e}var _t=e=>e.split(/(?<=[/.])/).map(t=>[t,c("wbr")]);function re(e,t){return c("code",{title:e},_t(Nt(e,t)))}function G(e,t,n){return c("a",{class:"link",role:"link",tabindex:0,title:e,onclick:t,onkeydown:r=>r.key==="Enter"&&t()},_t(Nt(e,n)))}var Rt=e=>`${e[0].toUpperCase()}${e.slice(1)}`;function F(e,...t){return c("section",{},c("h3",{},e),t)}function q(e,t,n){let s=e.length>t&&c("p",{class:"muted"},`and ${(e.length-t).toLocaleString("en")} more`);return[c("ul",{},e.slice(0,t).map(n)),s]}function Ue(e){return c("dl",{},e.map(([t,n])=>[c("dt",{},t),c("dd",{},n)]))}var zt=6;function qo(e,t){let n=new Set(t);return[e.filter(s=>!n.delete(s)),[...n]]}function Bt(e,t){let n=(p,d)=>p.orders[p.tensorOrders[d]],s=(p,d)=>n(p,d).letters||n(p,d).digits,r=[];for(let p=0;p<t.tensorOrders.length;p++)n(t,p).digits!==n(e,p).digits&&r.push(p);let[o,l]=qo(t.copies,e.copies),i=({box:p,name:d,where:m})=>`${p} ${m} ${d}`,a=(p,d,m)=>{let u=new Set(d.map(i));return p.filter(h=>!u.
has(i(h))).map(h=>({...h,change:m*h.bytes}))};return{tensors:new Map(r.map(p=>[p,`${s(e,p)} \u2192 ${s(t,p)}`])),copies:[...a(o,l,1),...a(l,o,-1)].sort((p,d)=>Math.abs(d.change)-Math.abs(p.change)),cost:Y(t).bytes-Y(e).bytes,failure:Y(t).fails&&t.notices.find(({kind:p})=>p==="error")?.text,wasFailing:Y(e).fails}}function qe({tensors:e,cost:t,failure:n,wasFailing:s}){let r=`${e.size.toLocaleString(
"en")} ${e.size===1?"tensor":"tensors"}`;return`${n?`${s?"The model still fails":"This breaks the model"}: ${n} `:""}${r} changed layout; the cost ${t?`changed by ${ce(t)}`:"is the same"}.`}function Ne({scene:e,links:t,changes:n,goTo:s}){if(!n||n.tensors.size+n.copies.length===0)return null;let r=(i,a,...p)=>c("li",{class:"pin"},G(i,()=>s(a)),p),o=({box:i,change:a})=>r(e.boxes[i].name,i,c("span",{
class:a>0||n.failure?"worse":"better"},`copy ${ce(a)}`)),l=([i,a])=>r(e.tensors[i].name,t.writers[i],c("code",{},a));return F("Last change",c("p",{},qe(n)),q(n.copies,zt,o),q([...n.tensors],zt,l))}var Vo=["fill","stroke","stroke-width","stroke-dasharray","opacity"],Yo=["fill","font-family","font-size","font-weight","text-anchor"],Ve=30;function xe(e,t,n){let s=URL.createObjectURL(new Blob([t],{type:n}));c("a",{href:s,download:e}).click(),setTimeout(()=>URL.revokeObjectURL(s),1e4)}function Ko(e){let t=e.match(/^color\(srgb ([\d.]+) ([\d.]+) ([\d.]+)/);return t?`rgb(${t.slice(1).map(n=>Math.round(
n*255))})`:e}function It(e,{width:t,height:n},s){let r=e.cloneNode(!0),o=r.querySelectorAll("*");for(let[a,p]of e.querySelectorAll("*").entries()){let d=getComputedStyle(p),m=p.matches("text, tspan")?Yo:p.matches("g, title")?["opacity"]:Vo;for(let u of m)o[a].setAttribute(u,Ko(d.getPropertyValue(u)))}for(let a of r.querySelectorAll(".fold"))a.remove();r.setAttribute("transform",`translate(${Ve} 0)`);
let l={width:t+2*Ve,height:n+Ve},i=E("svg",l,E("rect",{...l,fill:s}),r);return new XMLSerializer().serializeToString(i).replace(/[\u0000-\u0008\u000b\u000c\u000e-\u001f]/g,"\uFFFD")}function Pt(e){let t=n=>typeof n=="string"?`"${n.replace(/^[=+\-@\t\r]/,"'$&").replaceAll('"','""')}"`:n??"";return`\uFEFF${e.map(n=>n.map(t).join(",")).join(`\r
`)}\r
`}var Xo=2,Dt=e=>/^\d{1,15}$/.test(e.trim())?Number(e):e.trim(),Jo=e=>e.split(/[x×,\s()[\]]+/i).filter(Boolean).map(Dt);function Ft(e){let t=c("div",{class:"size-fields"}),n={dims:new Map,shapes:new Map},s=0;async function r(i){let a=(d,m)=>Object.fromEntries([...n[d]].filter(([,{value:u}])=>u.trim()).map(([u,{value:h}])=>[u,m(h)]));s++;let p=await e({action:"sizes",dims:a("dims",Dt),shapes:a("shap\
es",Jo)});s--,i.setAttribute("aria-invalid",!p),p||(i.defaultValue=i.dataset.shown)}function o(i){let a=Object.entries(n).flatMap(([m,u])=>i[m].map(({name:h})=>(u.set(h,Te({"aria-label":`Size of ${h}`},r)),c("label",{},c("code",{title:h},h),u.get(h))))),p=a.splice(Xo),d=p.length>0&&c("details",{},c("summary",{},`${p.length} more`),p);N(t,a.length>0&&c("h3",{},"Input sizes"),a,d)}function l(i,a,p){
[i.placeholder,i.dataset.shown]=[p,a],!(s>0)&&(Ee(i,a),i.value===a&&i.removeAttribute("aria-invalid"))}return{element:t,update(i){t.firstChild||o(i);for(let{name:a,given:p,example:d}of i.dims)l(n.dims.get(a),String(p??""),d===null?"any":`any, shown at ${d}`);for(let{name:a,given:p,declared:d}of i.shapes)l(n.shapes.get(a),p?.join("\xD7")??"",d??"any rank")}}}function jt(e,{ask:t,act:n,showError:s}){let[r,o]=[c("pre",{hidden:!0}),Ft(n)],l=c("input",{type:"file",accept:".json",hidden:!0,async onchange(){let[u]=l.files;u&&await n({action:"load",name:u.name,text:await u.text()}),l.value=""}});async function i(u){let{text:h,error:x}=await t({action:u});return x&&s(x),h}async function a(){let u=await i("save");u&&xe(`${e.model}.plan.json`,u,"application/jso\
n")}async function p(){let u=await i("python");N(r,u).hidden=!u,u&&navigator.clipboard?.writeText(u).catch(()=>getSelection().selectAllChildren(r))}let d=(u,h,x)=>c("button",{title:h,onclick:x},u),m=c("div",{class:"buttons"},d("Save","Download the target, sizes and pins",a),d("Load","Open a saved plan",()=>l.click()),d("Copy as Python","Code that gives the plan shown",p),l);return{element:c("div",
{class:"dock",role:"group","aria-label":"Sizes and files"},o.element,m,r),update(){r.hidden=!0,o.update(e.inputs)}}}var Ht=({line:e})=>e?.source&&JSON.stringify([e.source,e.library_line]);function _e(e){let t=new Map;for(let n of e.filter(Ht)){let s=Ht(n);t.has(s)||t.set(s,{line:n.line,copies:[],bytes:0,largest:n});let r=t.get(s);r.copies.push(n),r.bytes+=n.bytes??0,n.bytes>r.largest.bytes&&(r.largest=n)}return[...t.values()].map(n=>({...n,box:n.largest.box})).sort((n,s)=>s.bytes-n.bytes)}function Re({source:e,
library_line:t}){return t?`${e} \u2192 ${t}`:e}var Zo=30,Ye=new WeakMap,de={error:["predicted failure","predicted failures"],unmodelled:["unmodelled op","unmodelled ops"],unsure:["unsure node","unsure nodes"],open:["open size","open sizes"],check:["run-time check","run-time checks"],note:["note","notes"]},ze=(e,t)=>({title:e,value:t,class:"tail",cell:n=>c("bdi",{},t(n))});function Ke(e,t){return{title:"Bytes",value:t,cell:r=>[c("span",{},t(r)===
null?"unknown":U(t(r))),Le(t(r)??0)],scale:()=>e.reduce((r,o)=>Math.max(r,t(o)??0),1),class:"size",width:"124px"}}var Gt={title:"Line",value:({line:e})=>e?.source??"",class:"tail",cell:({line:e})=>c("bdi",{},e?.source?Re(e):"")};function Qo(e){let t=({copies:s})=>[...new Set(s.map(({line:r})=>r.module).filter(Boolean))],n=s=>{let[r="",...o]=t(s);return o.length?`${r} and ${o.length} more`:r};return{
rows:e,empty:"No copy has a known line.",sorted:0,columns:[Ke(e,s=>s.bytes),{title:"Copies",value:s=>s.copies.length,width:"64px"},Gt,{title:"Code",value:s=>s.line.source_text??"",class:"orders"},ze("Module",n)]}}function Wt(e,t,n){let s=a=>a.fusion?"fused":a.kind,r=({tensor:a})=>n.orders[n.tensorOrders[a]];if(!Ye.has(e.tensors)){let a=({name:p,type:d,bytes:m},u)=>({name:p,type:d,bytes:m,tensor:u,
box:t.writers[u]});Ye.set(e.tensors,e.tensors.map(a))}let o=Ye.get(e.tensors),{hasLines:l}=e,i=n.copies.reduce((a,p)=>Math.max(a,We(p).length),10);return{Copies:{rows:n.copies,empty:"Nothing is copied.",sorted:0,columns:[Ke(n.copies,a=>a.bytes),ze("At",a=>e.boxes[a.box].name),ze("Tensor",a=>a.name),{title:"From \u2192 to",value:We,class:"orders whole",width:`${Math.min(i,Zo)*7+20}px`},{title:"Kind",
value:s,cell:a=>[ne(a.kind),s(a)],class:"kind",width:"104px"},...l?[Gt]:[]]},...l&&{Lines:Qo(_e(n.copies))},Tensors:{rows:o,empty:"There are no tensors.",columns:[{...Ke(o,a=>a.bytes),class:"size plain"},ze("Tensor",a=>a.name),{title:"Op",value:a=>e.boxes[a.box].title},{title:"Type",value:a=>a.type,class:"orders"},{title:"Layout",value:a=>`${r(a).letters} ${r(a).digits}`.trim(),class:"orders",width:"\
104px"}]},Notices:{rows:n.notices,empty:"Nothing fails, nothing is left to check at run time, and every op is modelled.",columns:[{title:"Kind",value:({kind:a})=>de[a][0],width:"140px"},{title:"What",value:({text:a})=>a}]}}}function Ut(e){return e.map(t=>typeof t=="string"?t:t.type==="link"?"":t.text).join("")}function H(e,t={}){return e.map(n=>typeof n=="string"?n:er(n,t))}function er(e,{goTo:t,showPlan:n,beside:s}){switch(e.type){case"name":{let{text:r,box:o}=e;return t&&o!==null?G(r,()=>t(o),s):re(r,s)}case"code":return c("code",{},e.text);case"strong":return c("b",{class:e.tone},e.text);case"link":return n?c("but\
ton",{onclick:()=>n(e.plan)},e.text):""}}function oe(e,t={}){switch(e.type){case"paragraph":return c("p",{class:e.role},H(e.text,t));case"facts":return Je(e.facts,t);case"table":return or(e,t);case"code":return Xe(e.code);case"recommendation":return tr(e,t);case"timeline":return c("div");case"card":{let n=[c("b",{},H(e.figure,t))," ",H(e.title,t)];return c("div",{class:"card"},n,Je(e.facts,t),e.code&&
Xe(e.code))}case"section":{let n=e.blocks.map(o=>oe(o,t)),[s,r]=e.isFolded?["details","summary"]:["section","h3"];return c(s,{},c(r,{},H(e.title,t)),n)}}}function tr({figure:e,tone:t,cause:n,step:s,code:r,button:o,more:l},i){let{act:a,editable:p}=i,d=o&&a&&p?c("button",{class:"apply",onclick:()=>a(o.request)},o.label):r&&Xe(r),m=[c("p",{class:"cause"},H(n,i)),c("p",{class:"step"},!r&&[c("b",{},"No\
thing to do:")," "],H(s,i)),d,l.length>0&&c("details",{},c("summary",{},"Details"),Je(l,i))],u=c("b",{class:`figure ${t}`},H(e,i));return c("article",{class:"recommendation"},u,c("div",{},m))}function Xe(e){let t=c("pre",{class:"to-copy"},e);return c("div",{class:"copyable"},t,nr(t))}function nr(e){async function t(){try{await navigator.clipboard.writeText(e.textContent??""),n.textContent="Copied"}catch{
getSelection()?.selectAllChildren(e),n.textContent=document.execCommand("copy")?"Copied":"Press Ctrl+C"}}let n=c("button",{class:"copy-code",onclick:t,onblur:()=>n.textContent="Copy"},"Copy");return n}function Je(e,t){let n=e.map(([s,r])=>[c("dt",{"data-label":s},s),c("dd",{"data-label":s},H(r,t))]);return c("dl",{},n)}function or({columns:e,rows:t,leftOut:n},s){let r=e.map(a=>c("th",{},a)),l=t.map(a=>a.map(p=>c("td",{},H(p,s)))).map(a=>c("tr",{},a)),i=n>0&&c("p",{class:"muted"},`and ${n.toLocaleString("en")} more`);return c("div",{},c("table",{},c("thead",{},c("tr",{},r)),c("tbody",{},l)),i)}function J(e){return e<9995e-7?`${(e*1e6).toFixed(0)} \xB5s`:e<.9995?`${(e*1e3).toPrecision(3)} ms`:`${e.toFixed(e<9.995?2:1)} s`}var se=e=>`${(100*e).toFixed(e<.095?1:0)}%`,ye=e=>e.reduce((t,n)=>t+(n.seconds??0),0),Be=e=>e.filter(t=>t.seconds).toSorted((t,n)=>n.seconds-t.seconds);var qt=4,Ze=(e,t)=>[c("b",{},J(e)),` (${se(e/t)})`];function rr({lead:e,remarks:t,nodes:n,total:s},r){let o=({name:i,box:a,kernel:p,seconds:d})=>c("li",{},Ze(d,s),` ${p} `,a===null?i:G(i,()=>r(a))),l=Be(n).slice(0,qt);return[F("Time, measured",c("p",{},H(e)),t.map(i=>c("p",{class:"remark"},H(i,{goTo:r})))),l.length>0&&F("Slowest nodes",q(l,qt,o))]}function Vt({state:e,goTo:t}){let{measured:n,fastest:s}=e.
time??{};return[s&&F("Fastest, measured",c("p",{class:"verdict"},H(s.verdict,{goTo:t}))),n&&rr(n,t)]}function sr(e,t,{scene:n,goTo:s,beside:r}){if(!e)return"No kernel ran for this node.";if(e.seconds===null)return["Fused into the kernel of ",e.host===null?"another node":G(n.boxes[e.host].name,()=>s(e.host),r),"."];let o=`${e.reorders} ${e.reorders===1?"reorder":"reorders"}`,l=e.reorders>0&&` oneDN\
N made ${o} inside it, in ${J(e.reorderSeconds)}.`;return[Ze(e.seconds,t),` in ${e.kernel}.`,l]}function ar({seconds:e,size:t,change:n,isPredicted:s,card:r},o,l){if(e===null)return c("p",{},`The plan's copy of ${t} was not made.`);let i=s?`the copy of ${t}, ${n}.`:`a copy of ${t} that the plan does not have.`;return[c("p",{},Ze(e,o),` for ${i}`),r&&oe(r,l)]}function Yt(e,t){let{nodes:n,copies:s,total:r}=t.
state.time?.measured??{};if(!r)return null;let[o,l]=[n.find(a=>a.box===e),s.filter(a=>a.box===e)],i=t.scene.boxes[e].kind==="node";return(i||l.length>0)&&c("section",{class:"node-time"},c("h3",{},"Time, measured"),i&&c("p",{},sr(o,r,t)),l.map(a=>ar(a,r,t)))}function Kt({state:e,ask:t,act:n}){async function s(){let{blocks:o}=await t({action:"delegates"});o&&(N(r,o.map(l=>oe(l))),o[0].rows.forEach(([[l]],i)=>{let a=r.querySelector("tbody").rows[i].cells[0];N(a,G(l,()=>n({action:"target",name:l})))}))}let r=c("div",{class:"delegates"},c("button",{onclick:s},"Compare delegates"));return e.hasDelegates&&F("Across the delegates of ExecuTorch",r)}var ir=30;function lr(e,{links:t,editable:n,act:s,goTo:r}){let o=e.box??t.writers[e.tensor],l=()=>s({action:"pin",key:e.key,layout:null});return c("li",{class:"pin"},o===void 0?re(e.text):G(e.text,()=>r(o)),n&&c("button",{class:"close","data-once":!0,"aria-label":`Unpin ${e.text}`,onclick:l},"\xD7"))}function Xt(e){let{state:t,editable:n}=e;if(!n&&!t.pins.length)return null;let s=q(t.pins,ir,o=>lr(
o,e)),r=c("p",{class:"muted"},"None yet. Click a node and choose a layout.");return F("Pins",t.pins.length?s:r)}var cr=4,Jt=8,dr=5,pr=3;function ur(e){let{state:t,editable:n,act:s}=e,r=n?{action:"unpin"}:{action:"pinned",name:!1},o=i=>s(i==="unpinned"?r:{action:"strategy",name:i}),l=t.remarks.map(i=>oe(i,e));return[c("p",{},H(Y(t).lead,{showPlan:o})),l]}function fr({state:e,goTo:t}){let n=_e(e.copies),s=({line:r,copies:o,bytes:l,box:i})=>c("li",{},c("b",{},U(l)),` in ${o.length} ${o.length===1?"copy":"copie\
s"} from `,G(Re(r),()=>t(i)),r.source_text&&c("code",{class:"source-text"},r.source_text));return n.length>0&&F("Lines that copy most",q(n,pr,s))}function mr({scene:e,state:t,links:n,goTo:s}){let o=[...t.padded].sort((l,i)=>i.bytes-l.bytes).slice(0,dr).map(({tensor:l,bytes:i,why:a})=>c("li",{},c("b",{},U(i))," in ",G(e.tensors[l].name,()=>s(n.writers[l])),c("div",{class:"muted"},a)));return F("Mos\
t padding",c("ul",{},o))}function Zt(e,{state:t,goTo:n}){let s=t.notices.filter(o=>o.kind===e),r=({box:o,text:l})=>{let i=o!==null&&c("button",{class:"link",onclick:()=>n(o)},"show");return c("li",{class:`notice ${e}`},l," ",i)};return s.length>0&&F(Rt(de[e][1]),q(s,cr,r))}function Qt(e){let{state:t,editable:n}=e,s=r=>c("li",{},H(r,e));return[Vt(e),F("Findings",ur(e)),Zt("error",e),Xt(e),Ne(e),fr(
e),t.padded.length>0&&mr(e),t.changes.length>0&&F("This strategy sets",q(t.changes,Jt,s)),t.removals.length>0&&F("This strategy removes",q(t.removals,Jt,s)),Object.keys(de).map(r=>r!=="error"&&Zt(r,e)),Kt(e),t.targetAbout&&F(`Target ${t.target}`,c("p",{},t.targetAbout)),F("Try",c("p",{},`Click a node to read why it has its layout${n?", and to change it":""}.`),c("p",{class:"muted"},"Drag to pan. H\
old Ctrl and scroll, or pinch, to zoom. Press ? for the keys."))]}var K=e=>e.reduce((t,n)=>t*n,1),V=e=>!!(e.tiles||e.blocks);function Z({shape:e,order:t,strides:n,tiles:s=[],blocks:r=[]}){let o=t.map(a=>({axis:a,step:1,extent:e[a],stride:n?.[a]}));if(n)return o;function l(a,p){let{axis:d,step:m,extent:u}=o[a];return o[a]={axis:d,step:m*p,extent:Math.ceil(u/p)},{axis:d,step:m,extent:p}}for(let a of s){for(;o.length<a.length;)o.unshift({axis:null,step:1,extent:1});
let p=o.length-a.length;o.push(...a.map((d,m)=>l(p+m,d)))}for(let[a,p]of r.toReversed())o.splice(t.length,0,l(t.indexOf(a),p));let i=1;for(let a of o.toReversed())[a.stride,i]=[i,i*Math.max(a.extent,1)];return o}var Qe=({axis:e,step:t,extent:n},s)=>e===null?0:Math.floor(s[e]/t)%n;function be(e,t,n){return t.reduce((s,r)=>s+Qe(r,n)*r.stride,e.offset??0)}function Q(e){if(!e.strides)return K(Z(e).map(
({extent:n})=>n));let t=e.shape.reduce((n,s,r)=>n+Math.max(e.strides[r]*(s-1),0),1);return Math.max((e.offset??0)+t,e.extent??0)}function*ke(e){for(let t=0;t<K(e);t++)yield e.map((n,s)=>Math.floor(t/K(e.slice(s+1)))%n)}function hr(e,t){let n=t>3?4:2,s=e.tiles?.map(i=>i.map((a,p)=>Math.min(a,p===i.length-1?4:n))),r=e.blocks?.map(([i,a])=>[i,Math.min(a,4)]),o=(i,a)=>Math.max(...Z(i).filter(p=>p.axis===
a).map(({step:p})=>p)),l=e.shape.map((i,a)=>{let[p,d]=[o(e,a),o({...e,tiles:s,blocks:r},a)];if(p===1)return Math.min(i,t);let m=Math.max(Math.ceil(i%p*d/p),Math.min(i%p,2)),u=i%p&&Math.min(m,d-1);return Math.min(Math.floor(i/p),u||t<3?1:2)*d+u});return{...e,shape:l,tiles:s,blocks:r}}function gr(e,t){let n=t.map(()=>0),[s,r,o]=[0,1,1],l=e.order.filter(a=>e.strides[a]!==0&&e.shape[a]>1).toReversed(),
i=(e.offset??0)+e.shape.reduce((a,p,d)=>a+Math.min(e.strides[d]*(p-1),0),0);for(let a of[...l,null]){let p=a===null?Math.max(Q(e),o):Math.abs(e.strides[a]),d=i%p,m=[d>0,p-d>o].map(u=>u?Math.ceil(r/2):0);if([s,r,i]=[s+m[0],r+m[0]+m[1],i-d],a===null)break;n[a]=r*Math.sign(e.strides[a]),s-=Math.min(n[a]*(t[a]-1),0),[r,o]=[r*t[a],p*e.shape[a]]}return{...e,shape:t,strides:n,offset:s,extent:r}}function Ie(e){
let t=n=>K(n.shape)<=144&&Q(n)<=288;if(K(e.shape)<=144&&Q(e)<=1e4)return e;for(let n of[4,3,2]){let s=e.shape.map(o=>Math.min(o,n)),r=V(e)?hr(e,n):e.strides?gr(e,s):{...e,shape:s};if(t(r))return r}return null}var et=64,tt=32,Se=e=>Math.floor(8*et/(e.bits??tt));function nt(e,t,n){let s=Z(e),r=i=>t==="rows"?i:i.toReversed(),o=new Set,l=0;return[...ke(r(e.shape))].map(r).map(i=>{let a=be(e,s,i),p=Math.floor(a/Se(e)),d=!o.delete(p);o.add(p);let[m]=o.size>n?o:[];return m!==void 0&&o.delete(m),l+=Number(d),{index:i,address:a,line:p,isMiss:d,evicted:m,held:[...o],loads:l}})}var xr=/^[+-]?\d+$/,en=4096,tn=(e,t,n)=>e?.with(t,e[n]).with(n,e[t]);function ot(e){let t=Z(e);return e.shape.map((n,s)=>t.find(r=>r.axis===s).stride)}var nn=(e,t)=>({...e,order:tn(e.order,t-1,t)});function on(e,t){let[n,s,r]=[e.shape,e.names,e.strides].map(l=>tn(l,t-1,t)),o=e.order.map(l=>l===t?t-1:l===t-1?t:l);return{...e,shape:n,names:s,strides:r,order:o}}var rn=({shape:e,order:t,names:n,bits:s})=>({
shape:e,order:t,names:n,bits:s}),we=({tiles:e=[]})=>e.map(t=>`(${t})`).join("");function rt(e){return e.strides?{refusal:"A view has no memory of its own to tile. Press Copy it first."}:e.blocks?{refusal:"It is stored in blocks already."}:{example:e.shape.length>1?"2,4":"4"}}function st(e){if(V(e))return{refusal:"A slice is made with strides, and tiles or blocks have none."};if(e.shape.includes(0))
return{refusal:"It has no elements to slice."};let t=[...e.shape.keys()].filter(s=>e.shape[s]>1);return{example:e.shape.map((s,r)=>r===t.at(-1)?"::2":r===t[0]?"1:":":").join(", ")||"..."}}function sn(e,t){if(!t.trim())return{...e,tiles:void 0};let{refusal:n}=rt(e);if(n)throw new RangeError(n);let r=t.replace(/^\s*T?\s*\(|\)\s*$/g,"").split(/\)\s*\(/).map(o=>o.split(/[,x×]/).map(Number));if(!r.flat().
every(o=>Number.isInteger(o)&&o>0&&o<=en))throw new RangeError(`A tile is a list of sizes from 1 to ${en}, such as 2,4.`);return{...e,tiles:r}}function br(e,t,n){let s=e.split(":").map(u=>u.trim());if(!e||s.length>3||s.some(u=>u&&!xr.test(u)))throw new RangeError(`\u201C${e}\u201D is no index or slice. Write a number, or start:stop:step, as in NumPy.`);let[r,o,l=1]=s.map(u=>u?Number(u):void 0);if(s.
length===1){if(r<-t||r>=t)throw new RangeError(`Axis ${n} has size ${t}, so it has no ${r}.`);return{start:r<0?r+t:r}}if(l===0)throw new RangeError("A slice's step cannot be 0.");let[i,a]=l>0?[0,t]:[-1,t-1],p=u=>Math.min(Math.max(u<0?u+t:u,i),a),d=r===void 0?l>0?i:a:p(r),m=o===void 0?l>0?a:i:p(o);return{start:d,step:l,count:Math.max(Math.ceil((m-d)/l),0)}}function an(e,t){let n=t.replace(/^\s*\w*\[|\]\s*$/g,
"").replace(/,\s*$/,"");if(!n.trim())return e;if(V(e))throw new RangeError(st(e).refusal);let s=n.split(",").map(d=>d.trim()),r=s.includes("...")?s.indexOf("..."):s.length,o=e.shape.length-s.length+(r<s.length?1:0);if(o<0)throw new RangeError(`That is too many indices: the shape is (${e.shape.join(", ")}).`);let l=s.toSpliced(r,1,...Array(o).fill(":")),[i,a]=[l.map((d,m)=>br(d,e.shape[m],m)),ot(e)],
p=[...i.keys()].filter(d=>i[d].count!==void 0);return{bits:e.bits,names:e.names&&p.map(d=>e.names[d]),shape:p.map(d=>i[d].count),strides:p.map(d=>a[d]*i[d].step),order:e.order.filter(d=>p.includes(d)).map(d=>p.indexOf(d)),offset:i.reduce((d,{start:m},u)=>d+m*a[u],e.offset??0),extent:Q(e)}}var ee=(e,t)=>e.names?.[t]||`axis ${t}`,Pe=e=>`(${e.join(", ")})`,ae=e=>e.toLocaleString("en");function ln(e){let{order:t,tiles:n,blocks:s}=e,r=p=>e.names?.every(Boolean)?e.names[p]:String.fromCharCode(97+p),o=p=>s.some(([d])=>d===p),l=s&&[...t.map(p=>o(p)?r(p).toUpperCase():r(p).toLowerCase()),...s.map(([p,d])=>`${d}${r(p).toLowerCase()}`)],i=V(e)?null:ot(e),a=t.length>0&&e.names?.every(Boolean);
return[["shape",Pe(e.shape)],["dim order",Pe(t)],["strides",i?`${Pe(i)} in elements`:"none can describe it"],i&&e.bits%8===0&&["in bytes",Pe(i.map(p=>p*e.bits/8))],e.offset>0&&["offset",e.offset],(a||l)&&["letters",(l??t.map(r)).join("")],!e.strides&&!s&&["XLA",`{${t.toReversed()}${n?`:T${we(e)}`:""}}`]].filter(Boolean)}function cn(e){let[t,n]=[K(e.shape),Q(e)],s=e.order.filter(l=>e.shape[l]===1),
r=K(s.map((l,i)=>e.shape.length-i)),o=e.strides?.some((l,i)=>l===0&&e.shape[i]>1);return[V(e)&&n>t&&`Padding fills ${ae(n-t)} of its ${ae(n)} cells.`,e.strides&&!o&&t>0&&n>t&&`It is a view of ${ae(t)} of ${ae(n)} cells. The hollow ones are not its own.`,o&&"A stride of 0 puts several elements in one cell.",!V(e)&&t>0&&r>1&&`${s.map(l=>ee(e,l)).join(" and ")} ${s.length>1?"have":"has"} size 1, so ${r}\
 dim orders describe these same bytes.`].filter(Boolean)}function dn(e,t){let n=V(e)?Z(e):Z(e).toSorted((l,i)=>l.axis-i.axis),s=n.filter(({extent:l})=>l>1||!V(e)).map(l=>`${Qe(l,t)}\xD7${l.stride}`),r=be(e,n,t),o=e.bits?`, byte ${Math.floor(r*e.bits/8)}`:"";return`[${t.join(", ")}] \u2192 ${[...e.offset?[e.offset]:[],...s].join(" + ")||0} = ${r}${o}`}var wr=3;function vr(e,t){let n=Math.ceil(e/t);return[...n>wr?[t,null]:Array(n-1).fill(t),e-(n-1)*t]}function yr(e,t,n,s){let[r,o]=[0,1].map(u=>Math.ceil(n[u]/s[u])),i=e.shape.length<2||String(e.order)==="0,1"&&!e.names?"":` (${t.map(u=>ee(e,u)).join(" by ")})`,a=`${e.shape.length>2?"Each":"The"} ${n.join("\xD7")} matrix${i}`,p=`${ae(r*o)} ${r*o===1?"tile":"tiles"} of ${s.join("\xD7")}`,d=r*o>1?`:\
 ${ae(r)} down and ${ae(o)} across`:"",m=n.some((u,h)=>u%s[h]>0);return`${a} takes ${p}${d}.${m?" What is hatched is padding.":""}`}function pn(e){let[t]=e.tiles;if(t.length>2)return null;let n=[-2,-1].map(p=>e.order.at(p)),[s,r]=[n.map(p=>e.shape[p]??1),[t.at(-2)??1,t.at(-1)]],[o,l]=[0,1].map(p=>vr(s[p],r[p]));function i(p,d){if(p===null||d===null)return c("span",{class:"more"},p===null?"\u22EE":
"\u22EF");let m=c("span",{class:"fill"});return[m.style.height,m.style.width]=[`${100*p/r[0]}%`,`${100*d/r[1]}%`],c("span",{class:"tile"},m,c("b",{},`${p}\xD7${d}`))}let a=c("div",{class:"tiles"},o.map(p=>l.map(d=>i(p,d))));return a.style.setProperty("--columns",l.length),[c("h4",{},yr(e,n,s,r)),a]}var kr=8,Sr="Point at an element or a cell.",$r=24;function Mr({shape:e,names:t}){return[t?.indexOf("C")??-1,Math.max(e.length-3,0),...e.keys()].find(s=>e[s]>1)??0}function Tr(e,t,n,s){let r=c("span",{class:`cell order-${(e[n]??0)%kr}`},s),o=e.reduce((l,i,a)=>a===n?l:l*t.shape[a]+i,0);return r.style.setProperty("--tint",`${14+46*o*(t.shape[n]??1)/K(t.shape)}%`),r}function Er(e,t){let[n,s]=[e.shape.
at(-2)??1,e.shape.at(-1)??1];return[...ke(e.shape.slice(0,-2))].map((r,o)=>{let l=c("div",{class:"grid"},t.slice(o*n*s,(o+1)*n*s));l.style.setProperty("--columns",s);let i=r.map((a,p)=>e.shape[p]>1&&`${ee(e,p)}=${a}`);return c("figure",{},c("figcaption",{},i.filter(Boolean).join(" ")),l)})}function Or(e,t){let n=V(e)?"pad":"gap",s=o=>o>$r?c("span",{class:`cell ${n} run`},c("b",{},`${o.toLocaleString(
"en")} cells`)):Array.from({length:o},()=>c("span",{class:`cell ${n}`})),r=[...t.keys(),Q(e)].sort((o,l)=>o-l);return r.map((o,l)=>[s(o-(r[l-1]??-1)-1),t.get(o)?.[0]])}function Cr(e,t,n){let[s,r]=[V(e)?"pad":"gap",Q(e)],o=new Set([...t.keys()].sort((i,a)=>i-a).map(i=>Math.floor(i/n))),l=i=>{let p=Array.from({length:Math.min(n,r-i*n)},(d,m)=>i*n+m).map(d=>t.get(d)?.[0]??c("span",{class:`cell ${s}`}));
return c("figure",{class:"cache-line"},c("figcaption",{},`line ${i}`),c("div",{},p))};return new Map([...o].map(i=>[i,l(i)]))}function Lr(e,t,n,s){let r=e.at(-1);for(let o of[...n.values()].flat())o.classList.remove("hit","miss","now");for(let o of e)for(let l of[t.get(String(o.index)),n.get(o.address)[0]])l.classList.add(o.isMiss?"miss":"hit"),l.classList.toggle("now",o===r);for(let[o,l]of s)l.classList.
toggle("held",!!r?.held.includes(o))}function Ar(e,t,n){let[s,r]=[Z(t),Mr(t)],o=c("code",{class:"arithmetic"},Sr),l=t!==e&&V(e),i=t===e||l,a=new Map,p=[],d=new Map;for(let x of ke(t.shape)){let w=be(t,s,x),[f,g]=[0,1].map(()=>Tr(x,t,r,i?w:""));a.set(w,[...a.get(w)??[g],f]);for(let v of[f,g])v.addEventListener("pointerenter",()=>{for(let k of p)k.classList.remove("lit");p=a.get(w);for(let k of p)k.
classList.add("lit");o.textContent=(l?"In the miniature, ":"")+dn(l?t:e,x)});d.set(String(x),f)}let m=["Elements",t!==e&&`, in miniature as ${t.shape.join("\xD7")}`,l&&t.tiles&&` with tiles of ${t.tiles[0].join("\xD7")}`,i&&`, each with its offset${l?" there":""}`,n?"; red was a miss, and green a hit":t.shape.length>1&&`; a colour for each ${ee(t,r)}`],u=n&&Cr(t,a,n);return{content:[c("h4",{},m),c(
"div",{class:u?"planes walked":"planes"},Er(t,[...d.values()])),c("h4",{},u?"Memory, in cache lines; the blue ones are in the cache":"Memory, in reading order"),c("div",{class:u?"cache-lines walked":"strip"},u?[...u.values()]:Or(t,a)),o],mark:x=>Lr(x,d,a,u)}}function un(e,t){if(K(e.shape)===0)return{content:c("p",{},"It has no elements.")};let n=Ie(e),{content:s,mark:r}=n?Ar(e,n,t):{content:c("p",
{},"It has too many axes to draw its elements.")};return{content:[e.tiles&&pn(e),s],mark:r}}var Nr=160,_r=999,fn=["rows","columns"],at=(e,t)=>`${e} ${t}${e===1?"":"s"}`;function Rr(e){if(!e)return"The cache is empty. Press Step or Play.";let t=`[${e.index.join(", ")}] lies in line ${e.line}`;return e.isMiss?`Miss: ${t}, which is loaded${e.evicted===void 0?"":` in place of line ${e.evicted}`}.`:`Hit: ${t}, which is in the cache.`}function it(e,t){let n=[],s,r,o=(b,S)=>c("button",{onclick:S},
b),l=fn.map(b=>o(`By ${b}`,()=>O({way:b}))),i=o("Step",()=>v(e.done+1)),a=o("Play",()=>r===void 0?k():v(e.done)),p=o("Finish",()=>v(n.length)),m=c("input",{type:"range",min:0,"aria-label":"Elements read",oninput:()=>v(m.valueAsNumber)}),u=c("input",{type:"number",min:1,max:_r,required:!0,oninput:A}),[h,x,w]=[c("p",{class:"count"}),c("p"),c("p",{class:"muted"})],f=c("div",{class:"walk"},c("div",{class:"\
buttons"},l,c("label",{},"Lines in the cache",u)),c("div",{class:"buttons"},i,a,p,m),c("div",{"aria-live":"polite"},h,x),w);function g(){let b=n[e.done-1];for(let[M,C]of fn.entries())l[M].setAttribute("aria-pressed",String(C===e.way));[m.max,m.value]=[n.length,e.done],a.textContent=r===void 0?"Play":"Pause";let S=c("b",{},`${at(b?.loads??0,"line")} loaded`);N(h,S,` for ${e.done} of ${at(n.length,"\
element")}`),x.textContent=Rr(b),s.mark(n.slice(0,e.done))}function v(b){clearInterval(r),[r,e.done]=[void 0,Math.min(b,n.length)],g(),t()}function k(){e.done===n.length&&(e.done=0),r=setInterval(()=>{e.done++,e.done<n.length&&f.isConnected?g():v(e.done)},Nr),g()}function O(b){Object.assign(e,b),n=nt(s.spec,e.way,e.capacity),v(b.way?0:e.done)}function A(){u.validity.valid&&O({capacity:u.valueAsNumber})}
function y(b,S){s={spec:b,mark:S},n=nt(b,e.way,e.capacity),e.done=Math.min(e.done,n.length);let M=b.bits?"":`, if each has ${tt/8} bytes`;w.textContent=`Modelled, not measured. A line has ${et} bytes: ${at(Se(b),"element")}${M}. A full cache drops the line that was used longest ago. A real one holds thousands of lines.`,g()}return u.value=e.capacity,{element:f,follow:y}}var zr="Axes in memory, outermost first. \u21C4 stores two the other way round.",Br="Axes as they are indexed. It is a view, so \u21C4 transposes it and moves nothing.",Ir="Cache lines are drawn only where every element is. Use a small array, or a small slice near the start.",Pr=4;function Dr(e,t){let n=e.strides?[...e.shape.keys()]:e.order,s=r=>{let o=`Swap ${ee(e,n[r-1])} and ${ee(e,n[r])}`;return c(
"button",{class:"swap",title:o,"aria-label":o,onclick:()=>t(e.strides?on(e,r):nn(e,r),r)},"\u21C4")};return n.map((r,o)=>[o>0&&s(o),c("span",{class:"axis"},c("b",{},ee(e,r)),` ${e.shape[r]}`)])}function mn(e,{example:t,refusal:n}){e.placeholder=t??"not here",e.title=n??"",e.disabled=t===void 0&&!e.value}function lt(e,t,n){let s=n?.state??{},[r,o,l]=[c("div",{class:"picture"}),c("h4"),c("div",{class:"\
axes"})],[i,a,p]=[c("div"),c("div",{class:"buttons"}),c("div")],d=c("p",{class:"worse",role:"status"}),[m,u]=[0,1].map(()=>c("input",{spellcheck:"false",oninput:v})),h=c("div",{class:"fields"},c("label",{},"Slice",m),c("label",{},"Tile",u)),x=c("button",{onclick:k},"Cache lines"),[w,f]=[s.whole??e,s.shown??e],g=s.walk&&it(s.walk,n.onChange);function v(){b(),Object.assign(s,{whole:w===e?null:w,shown:f,
slice:m.value,tile:u.value}),n?.onChange()}function k(){s.walk=s.walk?null:{way:"rows",capacity:Pr,done:0},g=s.walk&&it(s.walk,n.onChange),v(),x.focus({preventScroll:!0})}function O(M,C){w=M,v(),l.querySelectorAll(".swap")[C-1].focus({preventScroll:!0})}function A(M,C){return c("button",{onclick:()=>{[w,m.value,u.value]=[C,"",we(C)],v(),(m.disabled?u:m).focus({preventScroll:!0})}},M)}function y(){
let M=K(f.shape)>0&&Ie(f)===f,{content:C,mark:T}=un(f,g&&M?Se(f):void 0);N(r,C),x.setAttribute("aria-pressed",String(!!g)),N(p,g&&(M?g.element:c("p",{class:"muted"},Ir))),g&&M&&g.follow(f,T)}function b(){let M=w;try{M=sn(w,u.value),f=an(M,m.value),d.textContent=""}catch(L){if(!(L instanceof RangeError))throw L;d.textContent=L.message}mn(m,st(M)),mn(u,rt(f));let C=!m.value&&u.value===we(e),T=!w.strides&&
String(w.order)!==String(e.order),P=t&&C&&T&&w.shape===e.shape;o.textContent=w.strides?Br:zr,o.hidden=w.shape.length<2,y(),N(l,Dr(w,O)),N(a,n&&x,P&&c("button",{onclick:()=>t(w.order)},"Pin this order"),f.strides&&A("Copy it",rn(f)),(w!==e||!C)&&A("Start again",e)),N(i,c("dl",{},ln(f).map(([L,$])=>[c("dt",{},L),c("dd",{},$)])),cn(f).map(L=>c("p",{class:"muted"},L)))}[m.value,u.value]=[s.slice??"",s.
tile??we(e)],b();let S=c("div",{class:"words"},p,o,l,h,d,a,i);return c("div",{class:"memory"},r,S)}var Fr=5e-4;function jr({seconds:e,share:t}){if(e===void 0)return null;if(e===null)return c("span",{class:"muted"},"no prediction");if(Math.abs(t)<Fr)return"no change, predicted";let[n,s]=e>0?["+","worse"]:["\u2212","better"],r=`${n}${J(Math.abs(e))} (${n}${se(Math.abs(t))})`;return[c("span",{class:s},r)," predicted"]}async function Hr(e,t,n){for(let{order:s,predicted:r}of t){if(await new Promise(
o=>setTimeout(o)),!r.isConnected)return;N(r,jr(await n({action:"predict",key:e,layout:s})))}}function Gr(e,{label:t,order:n},s,r){let[o,l]=[c("span",{class:"predicted"},r&&"\u2026"),c("div",{class:"benchmarked"})];async function i(){p.disabled=!0;let{text:d,isFaster:m,isSlower:u,error:h}=await s({action:"benchmark",key:e,layout:n});p.disabled=!1,(h||d)&&N(l,c("span",{class:h||u?"worse":m?"better":
""},h??`Measured: ${d}`))}let a=`Benchmark ${t} against the same strategy without it. Nothing is pinned`,p=c("button",{title:a,"aria-label":`Measure ${t}`,onclick:i},"Measure");return{order:n,predicted:o,element:c("li",{},c("code",{},t),o,p,l)}}function hn({key:e,offers:t},{state:n,ask:s,request:r}){let{canBenchmark:o,isTimed:l,predicts:i}=n.time??{};if(!o||!l)return null;let a=t.filter(p=>!p.present).
map(p=>Gr(e,p,s,i));return i&&Hr(e,a,r),c("ul",{class:"offer-times","aria-label":"The change in time"},a.map(p=>p.element))}async function Wr(e,t,n){for(let[{order:s},r]of t){if(await new Promise(p=>setTimeout(p)),!r.isConnected)return;let{change:o,fails:l,error:i}=await n(e,s),a=i||l||o>0?"worse":o<0?"better":"";i&&(r.title=i),(i||o!==void 0)&&r.lastChild.replaceWith(c("small",{class:a},i?"refused":l?"fails":ce(o)))}}function gn(e,{act:t,price:n}){let s=l=>t({action:"pin",key:e.key,layout:l}),r=c("input",{placeholder:"\
other: 0,2,3,1","aria-label":"Another layout: letters, a dim order, channels_last, or XLA's braces",spellcheck:"false",async onkeydown(l){l.key!=="Enter"||!r.value.trim()||(r.defaultValue=r.value,await s(r.value)||(r.defaultValue=""))}}),o=e.offers.map(l=>{let i={"aria-pressed":String(l.present),title:`Pin to ${l.label}`,"aria-label":l.label,"data-once":!0},a=c("small",{},l.present?"now":"\u2026");
return[l,c("button",{...i,onclick:()=>s(l.order)},l.label,a)]});return Wr(e.key,o.filter(([l])=>!l.present),n),c("div",{class:"picker",role:"group","aria-label":"Layout"},o.map(([,l])=>l),r,e.pinned&&c("button",{class:"unpin","data-once":!0,onclick:()=>s(null)},"Unpin"))}var Ur=8,qr={copies:[],results:[],operands:[]},Vr=["axes","dim order","strides"];function Yr(e,t){let[n,s]=[c("dt",{},"fix"),c("dd",{"data-label":"fix"},"\u2026")];return setTimeout(async()=>{let{label:r,text:o,action:l}=s.isConnected?await t.request({action:"fix",copy:e}):{};if(!o)return;let i=l&&c("button",{class:"apply",onclick:()=>t.act(l)},"Apply");n.textContent=s.dataset.label=r,N(s,H(o,t),"\
 ",i)}),[n,s]}function Kr({copy:e,card:t},n){let s=oe(t,n);return s.prepend(ne(n.state.copies[e].kind)),n.editable&&s.querySelector("dl").append(...Yr(e,n)),s}var xn=(e,t)=>c("div",{},gn(e,t),hn(e,t));function Xr({tensor:e,picker:t,reasons:n,facts:s,memory:r},o,l){let{scene:i,paint:a,changes:p,act:d,beside:m}=l,u=a.orderOf(e),h=c("span",{class:`chip ${a.classOf(e)}`},u.letters||u.digits),x=t&&(f=>d(
{action:"pin",key:t.key,layout:f})),w=s.filter(([f])=>!r||!o||!Vr.includes(f));return c("section",{class:"result"},c("h3",{},"Layout of ",re(i.tensors[e].name,m),u.digits&&h),t&&xn(t,l),n.map(f=>c("p",{class:"reason"},H(f,l))),Ue([...w,...p?.tensors.has(e)?[["changed",p.tensors.get(e)]]:[]]),r&&(o?lt(r,x):bn("In memory",()=>lt(r,x))))}function bn(e,t,n=!1){let r=c("details",{open:n,ontoggle:()=>r.
open&&r.children.length===1&&r.append(t())},c("summary",{},e));return r}function Jr(e,t,n){let{scene:s,links:r,goTo:o,beside:l}=n,i=t.operands.find(({slot:u})=>u===e.slot),a=s.tensors[e.tensor],p=a?G(a.name,()=>o(r.writers[e.tensor]),l):re(e.name,l),d=c("span",{class:"muted"},a?.type??e.type,i&&`, read as ${i.order}`),m=i?.picker&&bn("Pin this use",()=>xn(i.picker,n),i.picker.pinned);return c("li",
{value:e.slot},p," ",d,m)}function Zr(e,{navigation:t}){let n=o=>{let l=()=>{t.trace(o);for(let[i,a]of s)a.setAttribute("aria-pressed",t.traced()===i)};return[o,c("button",{"aria-pressed":String(t.traced()===o),onclick:l},`Trace ${o}`)]},s=["producers","consumers"].map(n),r=t.around(e).map((o,l)=>[l>0&&" \u203A ",c("button",{class:"link",title:`Fold ${o.title}`,onclick:()=>t.fold(o)},o.label)]);return[
r.length>0&&c("p",{class:"crumbs"},c("span",{class:"muted"},"Fold "),r),c("div",{class:"buttons"},s.map(([,o])=>o))]}function wn(e,{operands:t,facts:n},s,r){let{scene:o,state:l,links:i,navigation:a,goTo:p}=r,[d,m]=[o.boxes[e],s??qr],u={...r,beside:d.name},h=l.notices.filter(f=>f.box===e),x=[...new Set(i.consumers(e))],w=f=>c("li",{},G(o.boxes[f].name,()=>p(f),d.name),` ${o.boxes[f].title}`);return[
c("div",{class:"panel-head"},c("div",{},c("h2",{},d.title),re(d.name)),c("button",{class:"close","aria-label":"Close",onclick:()=>a.select(null)},"\xD7")),h.map(({kind:f,text:g})=>c("p",{class:`notice ${f}`},g)),!s&&c("p",{class:"muted"},"To stay small, this report has reasons only for the nodes that copy."),Yt(e,u),m.copies.map(f=>Kr(f,u)),m.results.map((f,g)=>Xr(f,g===0,u)),t.length>0&&F("Operan\
ds",c("ol",{start:0},t.map(f=>Jr(f,m,u)))),x.length>0&&F("Read by",q(x,Ur,w)),Zr(e,u),Ne(u),n.length>0&&F("From the file",Ue(n))]}function vn(){let e=new Map(ORDER_SLOTS.first.map((o,l)=>[o,l])),[t,n]=[[],[]];function s(o){let i=[...Array(ORDER_SLOTS.count).keys()].find(d=>![...e.values()].includes(d));if(i!==void 0)return i;let a=[...e.keys()].find(d=>!o.has(d)),p=e.get(a);return e.delete(a),p}function r(o){return o?o===ORDER_SLOTS.plain?"order-plain":e.has(o)?`order-${e.get(o)}`:"order-other":"order-none"}return{classOf:r,
entries:()=>t,inUse:()=>n,update(o){let[l,i]=[new Uint32Array(o.orders.length),new Map];for(let a=0;a<o.tensorOrders.length;a++)l[o.tensorOrders[a]]++;o.orders.forEach(({key:a},p)=>{a&&l[p]&&i.set(a,(i.get(a)??0)+l[p])}),n=o.orders.filter((a,p)=>l[p]),t=[...i].map(([a,p])=>({key:a,count:p})).sort((a,p)=>p.count-a.count);for(let{key:a}of t){let p=a===ORDER_SLOTS.plain||e.has(a)?void 0:s(i);p!==void 0&&
e.set(a,p)}}}}var yn=`/* Drawing. The text sizes here match the widths that scene.py reserves. */

.drawing { position: relative; flex: 1; min-height: 0; }
.canvas { position: absolute; inset: 0; background: var(--canvas); cursor: grab; touch-action: none; user-select: none; }
.canvas:focus-visible { outline: 1px solid var(--accent); }
.canvas svg { display: block; }
.canvas [data-box] { cursor: pointer; }
.canvas text { fill: var(--ink); text-anchor: middle; }

.frame { fill: var(--frame); stroke: var(--rule); vector-effect: non-scaling-stroke; }
.canvas .frame-title { fill: var(--muted); font: 10.5px var(--mono); text-anchor: start; stroke: var(--frame); stroke-width: 5; stroke-linejoin: round; paint-order: stroke; }
.frame.backward, .legend .backward { fill: var(--backward-soft); stroke: var(--backward); stroke-opacity: 0.45; }
.outlines-only .frame { fill: var(--rule); stroke: none; }
.outlines-only .frame.backward { fill: color-mix(in srgb, var(--backward) 35%, var(--canvas)); }
.outlines-only .frame.copying { fill: var(--copy); }
.outlines-only .edge { display: none; }

.edge .line { fill: none; stroke: var(--order); stroke-width: var(--width, 2); stroke-dasharray: var(--dash, none); }
.edge .head { fill: var(--order); }
.edge.wraps { opacity: 0.45; }

.box rect { fill: var(--raised); stroke: var(--edge); }
.box .title { font-size: 12.5px; font-weight: 600; }
.canvas .box .name { fill: var(--muted); font: 10px var(--mono); }
.box.input rect, .box.output rect { fill: var(--frame); stroke: var(--ink); stroke-width: 1.3; }
.box.moves rect { fill: var(--copy-soft); stroke: var(--copy); }
.box:is(.unmodelled, .unsure) rect { fill: var(--warn-soft); stroke: var(--warn); stroke-dasharray: 4 2; }
.box.error rect { fill: var(--copy-soft); stroke: var(--copy); stroke-width: 2.5; stroke-dasharray: 6 3; }
.box.check rect { stroke: var(--order-4); stroke-width: 1.6; stroke-dasharray: 2 2; }
.bundle { cursor: zoom-in; }
.fold { cursor: zoom-out; }
.fold circle { fill: var(--raised); stroke: var(--edge); }
.fold:hover circle { stroke: var(--accent); }
.fold path { stroke: var(--muted); stroke-width: 1.5; }
.box.pruned { opacity: 0.35; }
.box:hover rect { stroke: var(--accent); }
.box.has rect { fill: var(--accent-soft); stroke: var(--accent); stroke-width: 2; }
.box.needs rect { fill: var(--needs-soft); stroke: var(--needs); stroke-width: 2; stroke-dasharray: 7 2; }
.box:is(.found, .traced) rect { stroke: var(--accent); stroke-width: 2; }
.dimmed .box:not(.selected, .has, .needs, .traced, .found) { opacity: 0.3; }
.dimmed :is(.pill, .edge, .copies) { opacity: 0.55; }
.box.selected rect { stroke: var(--accent); stroke-width: 3; }

.pill rect { fill: color-mix(in srgb, var(--order) 13%, var(--frame)); stroke: color-mix(in srgb, var(--order) 45%, var(--frame)); }
.pill text { font: 10.5px var(--mono); }
.pill .letters { fill: var(--order); font-weight: 700; }
.pill .digits { fill: var(--muted); }
.pill:is(.stub, .onward) rect { fill: var(--frame); stroke: var(--order); stroke-dasharray: 2 2; }
.pill.pinned rect { fill: var(--order); stroke: var(--ink); stroke-width: 2; }
.canvas .pill.pinned :is(text, tspan) { fill: var(--paper); }
.pill.changed:not(.pinned) rect { stroke: var(--order); stroke-width: 2.5; }
.pill.flash rect { animation: flash 1.1s var(--delay) ease-out; }
@keyframes flash { from { stroke: var(--order); stroke-width: 12; stroke-opacity: 0.5; } }

.mark { stroke-linejoin: round; }
.mark.explicit, .mark.in-kernel { fill: var(--copy); stroke: var(--frame); stroke-width: 1; }
.mark.inserted { fill: var(--frame); stroke: var(--copy); stroke-width: 2.5; }
.pill .growth { fill: var(--warn); font-weight: 700; }
.badge { fill: var(--copy); }
.canvas .badge-text { fill: var(--on-copy); font-size: 10px; font-weight: 650; }

.far text, .far .badge, .far .fold { display: none; }
.far .pill rect { fill: var(--order); stroke: none; }
.far .edge .line { stroke-width: 1; stroke-dasharray: none; vector-effect: non-scaling-stroke; }
.far .box rect { stroke-width: 0.5; vector-effect: non-scaling-stroke; }
.far .box:is(.selected, .error, .unmodelled, .found) rect { stroke-width: 3; }
.far .mark { stroke: var(--copy); transform: scale(2.4); transform-box: fill-box; transform-origin: center; }

.zoom { position: absolute; bottom: 10px; left: 10px; display: flex; gap: 4px; }
.zoom button { min-width: 28px; padding: 2px 8px; box-shadow: 0 1px 3px var(--shadow); }
.minimap { position: absolute; right: 10px; bottom: 10px; border-radius: 4px; outline: 1px solid var(--edge); background: var(--paper); box-shadow: 0 1px 6px var(--shadow); cursor: crosshair; touch-action: none; }
.minimap.hidden { display: none; }
.minimap .land { fill: var(--rule); }
.minimap .dots { stroke: var(--copy); stroke-width: 3; stroke-linecap: round; vector-effect: non-scaling-stroke; }
.minimap .lens { fill: var(--accent); fill-opacity: 0.15; stroke: var(--accent); stroke-width: 1.5; vector-effect: non-scaling-stroke; }

.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; padding: 5px 12px; border-block: 1px solid var(--rule); font-size: 11.5px; }
.legend > span { display: flex; align-items: center; gap: 5px; white-space: nowrap; }
.legend .spacer { flex: 1; }

@media (prefers-reduced-motion: reduce) {
  .pill.flash rect { animation: none; }
}
`;var kn=`/* Frame */

* { box-sizing: border-box; }
[hidden] { display: none !important; }

.explorer {
  position: relative; display: flex; flex-direction: column; height: 100%; overflow: hidden; container-type: inline-size;
  border: 1px solid var(--rule); border-radius: 8px; background: var(--paper); color: var(--ink);
  font: 13px/1.45 Inter, system-ui, -apple-system, "Segoe UI", sans-serif; text-align: left;
}
:host(#explorer) .explorer { border-width: 1px 0 0; border-radius: 0; }
.explorer.alone { padding: 12px 16px; }

.explorer.slow::after {
  content: ""; position: absolute; top: 0; left: -30%; width: 30%; height: 3px; background: var(--accent);
  animation: busy 1s linear infinite;
}
@keyframes busy { to { transform: translateX(433%); } }

/* A change in one of these then lays out and paints nothing of the others. */
.drawing, .scroller, aside { contain: strict; }

main { display: flex; flex: 1; min-height: 0; }
.stage { display: flex; flex: 1; flex-direction: column; min-width: 0; min-height: 0; }
.muted { color: var(--muted); }
code, .link { font: 11.5px/1.4 var(--mono); overflow-wrap: anywhere; }

button, select, input {
  padding: 3px 9px; border: 1px solid var(--rule); border-radius: 6px; background: var(--paper); color: inherit;
  font: inherit;
}
button, select, summary { cursor: pointer; }
button:hover:enabled, select:hover { border-color: var(--accent); }
button:disabled { cursor: default; opacity: 0.45; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px; }
.link, .close { padding: 0; border: 0; background: none; text-align: left; }
.link { color: var(--accent); cursor: pointer; }
.link:hover { text-decoration: underline; }
.close { padding: 0 4px; color: var(--muted); font-size: 18px; line-height: 1; }

/* Toolbar */

header { display: flex; align-items: center; gap: 8px 16px; padding: 8px 12px; border-bottom: 1px solid var(--rule); }
.model { flex: 1 1 0; min-width: 0; font-size: 11.5px; }
.model > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
h1 { margin: 0; font-size: 15px; font-weight: 650; }

.totals { display: flex; gap: 6px; }
.total { display: grid; gap: 1px; width: 168px; padding: 5px 9px 7px; text-align: left; }
.total[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.total .row { display: flex; align-items: baseline; justify-content: space-between; gap: 6px; color: var(--muted); font-size: 11px; white-space: nowrap; }
.total .strategy { color: var(--ink); font-size: 12px; font-weight: 550; }
.total b { color: var(--ink); font-size: 16px; font-weight: 650; font-variant-numeric: tabular-nums; }
.total .bar { display: flex; overflow: hidden; height: 3px; border-radius: 2px; background: var(--rule); }
.total .bar .moved { background: var(--copy); }
.total .bar .padding { background: var(--padding); }
.padding, .total .row.padding { color: var(--warn); }
.change { overflow: hidden; font-weight: 600; text-overflow: ellipsis; }
.worse { color: var(--copy); }
.better { color: var(--good); }

.settings { display: grid; gap: 4px; font-size: 12px; }
.settings > * { display: flex; align-items: center; gap: 6px; }
.settings label { color: var(--muted); }
.settings select { max-width: 130px; color: var(--ink); font-weight: 600; }
.settings input { width: 96px; }
.settings :is(button, select, input) { flex: 1; padding: 2px 8px; }

.notice { padding: 5px 8px; border-radius: 6px; background: var(--raised); overflow-wrap: anywhere; }
.notice.error { background: var(--copy-soft); color: var(--copy); }
.notice:is(.note, .unmodelled, .unsure) { background: var(--warn-soft); color: var(--warn); }
.banner { display: flex; align-items: center; gap: 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); border-radius: 0; }
.banner > span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.banner > button { flex: none; }
.flag { padding: 0 9px; border: 0; border-radius: 10px; background: var(--warn); color: var(--paper); font-size: 12px; font-weight: 650; }
.flag.error { background: var(--copy); }
.flag:is(.check, .open) { background: var(--order-4); }

.message {
  position: absolute; top: 10px; left: 50%; width: max-content; max-width: 80%; padding: 6px 12px; border-radius: 8px;
  background: var(--ink); color: var(--paper); box-shadow: 0 2px 10px var(--shadow); cursor: pointer; overflow-wrap: anywhere;
  transform: translateX(-50%);
}
.message.working { display: flex; align-items: center; gap: 12px; cursor: default; }
.message.working button { padding: 0 9px; color: var(--ink); }
.message.error { background: var(--copy); color: var(--on-copy); }

/* Commands */

nav { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 8px; padding: 5px 12px; border-bottom: 1px solid var(--rule); font-size: 12px; }
nav button { padding: 2px 9px; white-space: nowrap; }
nav button:has(+ .joined) { border-radius: 6px 0 0 6px; }
nav .joined { margin-left: -9px; border-radius: 0 6px 6px 0; }
:is(nav, .buttons) button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.search { position: relative; flex: 1; min-width: 150px; }
.search input { width: 100%; padding: 2px 9px; }
.search input::-webkit-search-cancel-button { display: none; }
.count { color: var(--muted); font-size: 11.5px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.search .count { position: absolute; top: 3px; right: 8px; }
.help { position: absolute; top: 8px; right: 10px; grid-template-columns: auto 1fr auto 1fr; max-height: 90%; margin: 0; padding: 10px 14px; overflow: auto; border: 1px solid var(--edge); border-radius: 8px; background: var(--paper); box-shadow: 0 2px 10px var(--shadow); }
.help dd { font: inherit; font-size: 12px; }
kbd { padding: 0 5px; border: 1px solid var(--edge); border-radius: 4px; color: var(--ink); font: 11px var(--mono); }

/* Tables */

.tables { display: flex; flex: none; flex-direction: column; height: 22%; min-height: 96px; max-height: 210px; }
.tables > .bar { display: flex; align-items: center; justify-content: space-between; padding: 0 12px 0 4px; }
.tabs button { padding: 3px 8px 2px; border: 0; border-bottom: 2px solid transparent; border-radius: 0; font-size: 12px; }
.tabs button[aria-selected="true"] { border-color: var(--accent); font-weight: 600; }
.scroller { position: relative; flex: 1; overflow: auto; }
table { width: 100%; border-collapse: collapse; font-size: 12px; table-layout: fixed; }
th, td { padding: 2px 6px 2px 12px; overflow: hidden; text-align: left; text-overflow: ellipsis; white-space: nowrap; }
th { position: sticky; top: 0; z-index: 1; background: var(--raised); color: var(--muted); font-size: 11px; font-weight: 550; }
th button { width: 100%; padding: 0; border: 0; background: none; text-align: left; }
th[aria-sort="descending"] button::after { content: " \u2193"; }
th[aria-sort="ascending"] button::after { content: " \u2191"; }
tr[data-box] { cursor: pointer; }
tr[data-box]:hover { background: var(--raised); }
tr[data-box].selected { background: var(--accent-soft); }
td.tail, td.orders { font: 11.5px var(--mono); }
td.whole { overflow-wrap: anywhere; white-space: normal; }
td.tail { direction: rtl; }
td.size span:first-child { display: inline-block; width: 58px; font-variant-numeric: tabular-nums; text-align: right; }
.size-bar { display: inline-block; height: 7px; margin-left: 6px; border-radius: 2px; background: var(--copy); opacity: 0.7; width: 36px; transform: scaleX(max(var(--value) / var(--largest), 0.03)); transform-origin: left; }
.plain .size-bar { background: var(--order-plain); }
td.kind svg { margin-right: 4px; vertical-align: -3px; }
tr.wide td { padding-block: 10px; color: var(--muted); }

@container (max-width: 880px) {
  header { flex-wrap: wrap; }
  .totals { flex: 1 0 100%; order: 1; }
  .total { flex: 1; width: 0; }
  .settings { display: flex; gap: 8px; }
}
`;var Sn=`/* On a phone the parts stand one below the other, each as tall as it needs, and the page scrolls. */

@container (max-width: 640px) {
  main { flex-direction: column; overflow-y: auto; }
  .stage { display: contents; }
  main > *, .stage > * { flex: none; }
  .drawing { flex: none; height: clamp(320px, 60svh, 520px); }
  aside { width: auto; contain: none; overflow: visible; border-left: 0; }
  .tables { order: 1; height: 280px; max-height: none; border-top: 1px solid var(--rule); }
  .stepper p { height: 8.8em; }
  .total .row { flex-direction: column; gap: 0; white-space: normal; }
  .settings { flex-wrap: wrap; }
  .help { left: 10px; grid-template-columns: auto 1fr; }
  .minimap { display: none; }
  .scroller table { table-layout: auto; }
  .scroller :is(th, td):is(:nth-child(3), :nth-child(5)) { display: none; }
}

/* On paper, \`.paper\` takes the place of all that scrolls. */

.paper { display: none; }

@media print {
  .explorer, :host(#explorer) .explorer { display: block; height: auto; overflow: visible; border: 0; container-type: normal; print-color-adjust: exact; }
  main, .settings, .banner, .paper .fold { display: none; }
  header { flex-wrap: wrap; padding-inline: 0; break-inside: avoid; }
  .paper { display: block; }
  .paper h2 { margin: 14px 0 4px; break-after: avoid; }
  .paper table { font-size: 11px; table-layout: auto; }
  .paper :is(th, td) { position: static; border-bottom: 1px solid var(--rule); direction: ltr; overflow-wrap: anywhere; white-space: normal; }
  .paper :is(th, td.size, td.kind) { white-space: nowrap; }
  .paper tr { break-inside: avoid; }
  .paper .legend { margin-bottom: 8px; break-after: avoid; }
  .paper .canvas { position: static; background: none; column-gap: 10px; }
  .paper .canvas svg { max-width: 100%; margin: 0 auto 4px; break-inside: avoid; }
}
`;var $n=`/* The stepper, between the commands and the drawing. Its height is fixed, so that the drawing never jumps. */

.stepper { padding: 6px 12px; border-bottom: 1px solid var(--rule); background: var(--raised); }
.stepper > div { display: flex; align-items: center; gap: 5px; }
.stepper > div button { min-width: 30px; padding: 1px 9px; }
.stepper button:nth-child(2):not(.link) { width: 60px; }
.stepper input { flex: 1; min-width: 0; margin: 0 6px; padding: 0; accent-color: var(--accent); }
.stepper p { height: 4.4em; margin: 4px 0 0; overflow: auto; }
.stepper:not([hidden]) ~ .tables { display: none; }
.action { margin-right: 6px; padding: 0 7px; border-radius: 9px; background: var(--accent); color: var(--paper); font-size: 11.5px; font-weight: 650; }
.action.seed { background: var(--good); }
.action.stop { background: var(--warn); }
.action:is(.copy, .fail) { background: var(--copy); }
`;var Mn=`/* The memory view */

.memory { --cell: 17px; display: flex; flex-direction: column-reverse; margin-top: 4px; }
.alone .memory { --cell: 26px; flex-flow: row wrap; gap: 0 32px; margin: 0; }
.alone .picture { flex: 1 1 420px; min-width: 0; }
.alone .words { flex: 0 1 320px; }
.memory h4 { margin: 8px 0 4px; color: var(--muted); font-size: 11.5px; font-weight: 550; }
.memory p { margin: 6px 0; font-size: 12px; }

.axes { display: flex; flex-wrap: wrap; align-items: center; gap: 2px; }
.axis { padding: 2px 8px; border: 1px solid var(--edge); border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); }
.swap { padding: 0 4px; border-color: transparent; color: var(--accent); }

.planes { display: flex; flex-wrap: wrap; gap: 4px 10px; overflow-x: auto; }
.planes figure { margin: 0; padding: 2px; }
.memory figcaption { color: var(--muted); font: 10px/1.4 var(--mono); }
.grid, .strip { display: grid; gap: 1px; }
.grid { grid-template-columns: repeat(var(--columns), var(--cell)); }
.strip { grid-template-columns: repeat(auto-fill, var(--cell)); row-gap: 4px; }
.cell { height: var(--cell); border-radius: 2px; background: color-mix(in srgb, var(--order) var(--tint), var(--paper)); box-shadow: inset 0 -2px var(--order); font: calc(var(--cell) * 0.42 + 1px) / var(--cell) var(--mono); text-align: center; cursor: crosshair; }
.cell.gap { box-shadow: inset 0 0 0 1px var(--edge); }
.cell.pad, .tile { background: repeating-linear-gradient(135deg, var(--padding) 0 1px, var(--warn-soft) 1px 5px); }
.cell.lit { z-index: 1; outline: 2px solid var(--ink); }
.arithmetic { display: block; min-height: 2.8em; margin-top: 8px; }
.alone .arithmetic { min-height: 0; font-size: 13px; }
.cell.run { grid-column: span 4; cursor: default; }
.cell.run b, .tile b { padding: 0 3px; border-radius: 3px; background: var(--paper); font-weight: 400; }

.tiles { display: grid; grid-template-columns: repeat(var(--columns), minmax(0, 130px)); gap: 3px; }
.tiles .more { color: var(--muted); text-align: center; place-self: center; }
.tile { position: relative; height: 34px; border: 1px solid var(--edge); }
.tile .fill { display: block; min-width: 2px; min-height: 2px; background: color-mix(in srgb, var(--order-0) 55%, var(--paper)); }
.tile b { position: absolute; right: 2px; bottom: 2px; font: 10px var(--mono); }

.memory .fields { display: flex; gap: 8px; margin-top: 8px; }
.memory label { display: flex; flex: 1; align-items: center; gap: 5px; color: var(--muted); font-size: 12px; }
.memory label:first-child { flex: 1.5; }
.memory input { flex: 1; width: 0; padding: 2px 6px; color: var(--ink); font: 11.5px/1.4 var(--mono); }
.memory :is(p, .buttons):empty { margin: 0; }
.memory input:disabled { opacity: 0.55; }

/* Cache lines, and the walk over them */

.cache-lines, .cache-line div { display: flex; flex-wrap: wrap; gap: 1px; }
.cache-lines { gap: 3px; }
.cache-line { margin: 0; padding: 0 2px 2px; border: 2px solid var(--rule); border-radius: 6px; }
.cache-line .cell { width: var(--cell); }
.cache-line.held { border-color: var(--accent); background: var(--accent-soft); }
.cache-line.held figcaption { color: var(--accent); font-weight: 700; }
.alone .cache-line { --cell: 22px; }
.walked .cell:not(.gap, .pad) { background: var(--canvas); box-shadow: inset 0 -2px var(--edge); }
.walked .cell.cell.hit { background: color-mix(in srgb, var(--good) 22%, var(--paper)); box-shadow: inset 0 -2px var(--good); }
.walked .cell.cell.miss { background: var(--copy); box-shadow: none; color: var(--on-copy); font-weight: 700; }
.cell.now { z-index: 1; outline: 2px solid var(--ink); }
.walk { margin-bottom: 12px; padding-bottom: 4px; border-bottom: 1px solid var(--rule); }
.walk .buttons { align-items: center; flex-wrap: nowrap; }
.walk button, .walk label { white-space: nowrap; }
.walk label { margin-left: 6px; }
.walk input[type="range"] { padding: 0; border: 0; accent-color: var(--accent); }
.walk input[type="number"] { min-width: 48px; padding-right: 0; }
.walk input:invalid { border-color: var(--copy); }
.walk .count b { font-size: 17px; }
.walk .count + p { min-height: 2.9em; }
`;var Tn=`/* Side panel */

aside { display: flex; flex: none; flex-direction: column; width: clamp(290px, 30%, 400px); border-left: 1px solid var(--rule); font-size: 12.5px; }
.page { flex: 1; min-height: 0; padding: 12px 14px; overflow: auto; }
.dock { flex: none; max-height: 50%; padding: 6px 14px 8px; overflow: auto; border-top: 1px solid var(--rule); }
.dock h3 { margin: 0; }
.dock .buttons { margin-top: 4px; }
.dock [aria-invalid="true"] { border-color: var(--copy); color: var(--copy); }
aside p { margin: 6px 0; }
.page > section:not(:first-child), .panel-head + * { margin-top: 14px; }
.panel-head { display: flex; align-items: flex-start; justify-content: space-between; }
.panel-head code { color: var(--muted); }
h2 { margin: 0; font-size: 15px; font-weight: 650; overflow-wrap: anywhere; }
h3 { margin: 0 0 4px; color: var(--muted); font-size: 12px; font-weight: 600; }
h3 code { color: var(--ink); }
.chip { margin-left: 6px; padding: 1px 7px; border-radius: 9px; background: color-mix(in srgb, var(--order) 14%, transparent); color: var(--order); font: 700 11px var(--mono); }

dl { display: grid; grid-template-columns: auto 1fr; gap: 1px 10px; margin: 6px 0 0; }
dt { color: var(--muted); font-size: 12px; }
dd { margin: 0; font: 11.5px/1.5 var(--mono); overflow-wrap: anywhere; }
ol, ul { margin: 0; padding-left: 20px; }
ul { padding: 0; list-style: none; }
li { margin: 3px 0; }
li::marker, summary { color: var(--muted); font-size: 11.5px; }
li.pin { display: flex; align-items: flex-start; justify-content: space-between; gap: 8px; }
li.pin > :last-child:not(:first-child) { flex: none; }

.card { margin-top: 10px; padding: 8px 10px; border-radius: 8px; background: var(--copy-soft); overflow-wrap: anywhere; }
.card > svg { margin-right: 4px; vertical-align: -2px; }
.card > b { color: var(--copy); }
.card dl { gap: 5px 8px; }
.card dt { padding-top: 1px; font-size: 11px; font-weight: 650; }
.card dd:not([data-label="line"], [data-label="code"], [data-label="module"]) { font: inherit; }
dt[data-label="has"] { color: var(--accent); }
dt[data-label="needs"] { color: var(--needs); }

.source-text { display: block; color: var(--muted); overflow-wrap: anywhere; }
aside p.note { color: var(--warn); }
.buttons { display: flex; flex-wrap: wrap; gap: 4px; margin-top: 8px; font-size: 12px; }
.crumbs { margin-top: 14px; }
aside pre { margin: 6px 0 0; padding: 6px 8px; border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); white-space: pre-wrap; overflow-wrap: anywhere; }

.size-fields label { display: flex; align-items: center; gap: 8px; margin: 3px 0; }
.size-fields code { flex: 2; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.size-fields input { flex: 3; width: 0; font: 11.5px/1.4 var(--mono); }

.picker { display: flex; flex-wrap: wrap; gap: 4px; margin: 6px 0; }
.picker button, .picker input { padding: 3px 8px; font: 11.5px/1.4 var(--mono); }
.picker button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent); color: var(--paper); font-weight: 700; }
.picker small { display: block; color: var(--muted); font-size: 10px; font-weight: 400; }
.picker small.worse { color: var(--copy); }
.picker small.better { color: var(--good); }
.picker [aria-pressed="true"] small { color: inherit; }
.picker input { flex: 1; width: 120px; min-width: 120px; }
.picker .switch { flex-basis: 100%; margin: 0; font-size: 11.5px; }
.picker .unpin { font-family: inherit; }

aside table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
aside table :is(th, td) { padding: 2px 8px 2px 0; text-align: left; vertical-align: top; }
`;var En=`/* Time */

[data-heat="1"] { --heat-share: 10%; }
[data-heat="2"] { --heat-share: 20%; }
[data-heat="3"] { --heat-share: 34%; }
[data-heat="4"] { --heat-share: 52%; }
[data-heat="5"] { --heat-share: 74%; }
[data-heat="6"] { --heat-share: 100%; }
[data-heat] { --heat-fill: color-mix(in srgb, var(--heat) var(--heat-share, 0%), var(--raised)); }
.canvas .box[data-heat] rect { fill: var(--heat-fill); }
.canvas .box[data-heat]:not([data-heat="0"]) .name { fill: var(--ink); }

.heat-legend { border-bottom: 0; }
.heat-legend i { width: 16px; height: 10px; border: 1px solid var(--edge); border-radius: 3px; background: var(--heat-fill); }
.timed .size-bar { background: var(--heat); opacity: 1; }

.total.fastest { align-content: start; width: 150px; }
.remark { color: var(--muted); }
.offer-times { flex: 1 0 100%; margin-bottom: 6px; font-size: 11.5px; }
.offer-times li { display: grid; grid-template-columns: auto 1fr auto; align-items: baseline; gap: 0 8px; }
.offer-times button { padding: 0 7px; }
.offer-times .benchmarked { grid-column: 1 / -1; overflow-wrap: anywhere; }
`;var On=`/* Themes. The colours' variables come from palette.py. */

:host { display: block; }

.explorer {
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  color-scheme: light;
}

.explorer.dark { color-scheme: dark; }

.order-0 { --order: var(--order-0); }
.order-1 { --order: var(--order-1); --dash: 6 3; }
.order-2 { --order: var(--order-2); --dash: 2 2.5; }
.order-3 { --order: var(--order-3); --dash: 8 2.5 2 2.5; }
.order-4 { --order: var(--order-4); --dash: 12 3; }
.order-5 { --order: var(--order-5); --dash: 3.5 5; }
.order-6 { --order: var(--order-6); --dash: 7 2 2 2 2 2; }
.order-7 { --order: var(--order-7); --dash: 2 2 2 6; }
.order-other { --order: var(--order-other); --dash: 1 4; }
.order-plain { --order: var(--order-plain); --width: 1.3; }
.order-none { --order: var(--order-none); --width: 1; }
`;function Cn(){return c("style",{},[THEME_COLOURS,On,kn,yn,Tn,Mn,En,$n,Sn].join(""))}function Ln(e){let t=matchMedia("(prefers-color-scheme: dark)");function n(){let{jpThemeLight:r,vscodeThemeKind:o}=document.body.dataset,l=r?r==="false":o&&!o.includes("light");e.classList.toggle("dark",l??t.matches)}let s=new MutationObserver(n);return s.observe(document.body,{attributeFilter:["data-jp-theme-light","data-vscode-theme-kind"]}),t.addEventListener("change",n),n(),()=>{s.disconnect(),
t.removeEventListener("change",n)}}var An=[.001,.003,.01,.03,.1,.3],Nn=e=>An.filter(t=>e>=t).length,is={of:e=>e.seconds,sum:e=>J(ye(e)),about:e=>`${e.change}, ${e.size}, ${J(e.seconds)}`};function _n(e,{nodes:t,copies:n,total:s}){let r=n.filter(i=>i.seconds!==null&&i.box!==null),o=new Map(t.map(i=>[i.box,i]));function l(i){let a=i.map(d=>o.get(d)).filter(Boolean);if(a.every(d=>d.seconds===null))return a.length?{heat:0,text:"fused"}:
null;let p=ye(a);return{heat:Nn(p/s),text:`${J(p)} \xB7 ${se(p/s)}`}}return{...e,timeOf:l,scale:is,copiesAt:Map.groupBy(r,i=>i.box),largestCopy:r.reduce((i,a)=>Math.max(i,a.seconds),1e-9)}}function Rn(){return c("div",{class:"legend heat-legend",hidden:!0},c("span",{class:"muted"},"Share of the kernels' time, at least"),An.map(e=>c("span",{},c("i",{"data-heat":Nn(e)}),`${100*e}%`)),c("span",{class:"\
spacer"}),c("span",{class:"muted"},"Marks are the copies that ran"))}var $e=(e,t)=>({title:e,value:n=>t(n)??"",class:"tail",cell:n=>c("bdi",{},t(n)??"")}),ct=$e("Line",e=>e.source);function De(e,t,n,s){let r=e.reduce((a,p)=>Math.max(a,p.seconds??0),1e-9);function o({seconds:a}){return a===null?c("span",{class:"muted"},"not run"):[c("span",{},J(a)),Le(a)]}let l=a=>a.seconds,i=({seconds:a})=>a===null?null:a/t;return{rows:e,empty:n,sorted:0,columns:[{title:"Time",value:l,
cell:o,scale:()=>r,class:"size timed",width:"124px",falls:!0},{title:"Share",value:i,cell:a=>a.seconds!==null&&se(i(a)),width:"62px",falls:!0},...s.filter(Boolean)]}}function zn(e,t){return[...Map.groupBy(Be(e).filter(s=>s[t]),s=>s[t]).values()].map(s=>({...s[0],seconds:ye(s),count:s.length}))}function Bn(e,{nodes:t,copies:n,total:s},r){let o=t.filter(u=>u.seconds!==null),[l,i]=[zn(o,"source"),zn(
o,"module")],a={title:"Nodes",value:u=>u.count,width:"64px",falls:!0},p=$e("Module",u=>u.module),d=$e("Slowest",u=>u.name),m=({seconds:u,isPredicted:h})=>u===null?"plan only":h?"plan and run":"run only";return{Copies:De(n,s,"The plan has no copies, and the run made none.",[{title:"Bytes",value:u=>u.bytes,cell:u=>u.size,width:"84px",falls:!0},$e("At",u=>e.boxes[u.box]?.name),{title:"Change",value:u=>u.
change,class:"orders"},{title:"In",value:m,cell:u=>[ne(u.kind),m(u)],class:"kind",width:"120px"},l.length>0&&ct]),Nodes:De(o,s,"No kernel ran.",[$e("Node",u=>u.name),{title:"Kernel",value:u=>u.kernel},i.length>0&&p,l.length>0&&ct]),...i.length>0&&{Modules:De(i,s,"",[a,p,d])},...l.length>0&&{Lines:De(l,s,"",[a,ct,d])},Tensors:r.Tensors,Notices:r.Notices}}function ls(e){let t=(...n)=>c("span",{class:"row"},n);return[t(c("span",{class:"strategy"},"fastest"),e&&"measured"),t(c("b",{},e?.figure??"Find\u2026"),e?.range)]}function In(e,{state:t,editable:n,act:s,onSwitch:r}){let[o,l]=[!0,!1],i=()=>t().time?.measured?.total?t().time.measured:null,a=()=>o?i():null;function p(f){o=f,r()}async function d(f){if(l)return;l=!0;let g=await s({action:f});l=!1,g&&
!o&&f==="measure"&&p(!0)}let m={key:"m",label:"Measure",title:"Measure this plan",run:()=>d("measure")},u=[{key:"b",label:"Bytes",title:"Show bytes",run:()=>p(!1),isOn:()=>!a()},{key:"t",label:"Time",title:"Show measured time",joins:!0,run:()=>p(!0),isOn:()=>!!a(),isEnabled:()=>!!i()}],h=()=>d(t().time.fastest?"fastest":"tune"),[x,w]=[c("button",{class:"total fastest",onclick:h}),Rn()];return{card:x,
legend:w,commands:[...t().time?.canMeasure&&n?[m]:[],...t().time&&(n||i())?u:[]],painted:f=>a()?_n(f,a()):f,tables:f=>a()?Bn(e,a(),f):f,update(){let{fastest:f,canTune:g}=t().time??{};w.hidden=!a(),x.hidden=!f&&!g,x.title=f?Ut(f.verdict):"Time the kernels in each layout on this machine, and benchmark the best plans",x.setAttribute("aria-pressed",!!f?.isShown),N(x,ls(f))}}}var cs=[["arrows","Pan"],["+ \u2212 0","Zoom in, out, and to fit"]];function Pn(e,t,n){let s=[...n.filter(({key:d})=>d).map(({key:d,title:m})=>[d,m]),...cs],r=c("dl",{class:"help",hidden:!0,onclick:()=>o()},s.map(([d,m])=>[c("dt",{},c("kbd",{},d)),c("dd",{},m)])),o=()=>r.toggleAttribute("hidden"),l=[...n,{key:"?",label:"?",title:"Show the keys",run:o}],i=new Map;for(let d of l.filter(({label:m})=>m)){
let{key:m,label:u,title:h}=d,x={title:m?`${h} (${m})`:h,"aria-label":h,class:d.joins&&"joined"};i.set(d,c("button",{...x,onclick:()=>p(d)},u))}function a(){for(let[{isOn:d,isEnabled:m},u]of i)d&&u.setAttribute("aria-pressed",d()),u.disabled=!(m?.()??!0)}function p(d){(d.isEnabled?.()??!0)&&d.run(),a()}return e.addEventListener("keydown",d=>{let m=l.find(({key:u})=>u===d.key);!m||d.altKey||d.ctrlKey||
d.metaKey||d.target.matches("input:not([type=range]), select, textarea")||(d.preventDefault(),d.stopPropagation(),d.key==="Escape"&&(r.hidden=!0),p(m))}),{element:c("nav",{},t.element,[...i.values()]),help:r,update:a}}var ds="button, input, select, a, summary, [tabindex]",pt=e=>[e.tagName,e.getAttribute("aria-label")??e.dataset.box??e.firstChild?.textContent].join(),Dn=(e,t)=>[...e.querySelectorAll(ds)].filter(n=>pt(n)===t),dt=e=>e.isConnected&&!e.disabled&&!e.closest("[hidden]");function Fn(e,t){let n=null;function s(){if(!n||dt(n.control)||!e.isConnected)return;let{control:o,identity:l,rank:i}=n,a=Dn(e,l)[i];
a&&dt(a)&&a.focus({preventScroll:!0}),a?.matches(":focus")?o.selectionStart!=null&&a.setSelectionRange(o.selectionStart,o.selectionEnd):t()}e.addEventListener("focusin",({target:o})=>{let l=pt(o);n={control:o,identity:l,rank:Dn(e,l).indexOf(o)}}),e.addEventListener("focusout",({target:o})=>queueMicrotask(()=>{n?.control===o&&dt(o)&&e.getRootNode().activeElement!==o&&(n=null)}));let r=new MutationObserver(
s);return r.observe(e,{subtree:!0,childList:!0,attributeFilter:["disabled","hidden"]}),()=>r.disconnect()}function jn(e,t){let n=i=>{let a=new Map;return new Map([...i].map(p=>{let d=pt(p);return a.set(d,(a.get(d)??0)+1),[`${d} ${a.get(d)}`,p]}))},s=(i,a,p)=>{for(let[d,m]of n(e.querySelectorAll(a)))i.has(d)&&p(m,i.get(d))},[r,o]=["summary","input:not([type])"].map(i=>n(e.querySelectorAll(i))),{scrollTop:l}=e;
t(),s(r,"summary",({parentElement:i},{parentElement:a})=>{i.open||=a.open,i.open&&i.dispatchEvent(new Event("toggle"))}),s(o,"input:not([type])",(i,a)=>{a.value!==a.defaultValue&&(i.value=a.value)}),e.scrollTop=l}var ps=7e3,us=150,fs=600,ms="Waiting for the kernel. If it has been restarted, run this cell again.";function Hn({notices:e},t,n){if(!e.length)return null;let s=Object.keys(de),r=s.map(i=>e.find(a=>a.kind===i)).find(Boolean),o=s.map(i=>{let a=e.filter(d=>d.kind===i).length,p=`${a.toLocaleString("en")} ${de[i][+(a>1)]}`;return a>0&&c("button",{class:`flag ${i}`,onclick:n},p)}),l=r.box!==null&&c("bu\
tton",{class:"link",onclick:()=>t(r.box)},"show");return c("div",{class:`banner notice ${r.kind}`},o,c("span",{title:r.text},r.text),l)}function Gn(){let e=c("div",{class:"message",role:"status",hidden:!0,onclick:()=>n("")}),t;function n(r,o=!1){clearTimeout(t),N(e,r).hidden=!r,e.classList.toggle("error",o),r&&!o&&(t=setTimeout(()=>n(""),ps))}return{element:e,show:n,clearError:()=>e.classList.contains(
"error")&&n("")}}function Wn(e,t){let n=c("span"),s=c("button",{onclick:()=>t({action:"stop"})},"Stop"),r=c("div",{class:"message working",role:"progressbar",hidden:!0},n,s),o=0;async function l(i){o++===0&&(n.textContent=ms),e.setAttribute("aria-busy",!0);let a=[setTimeout(()=>e.classList.add("slow"),us),setTimeout(()=>r.removeAttribute("hidden"),fs)],p=await t(i,d=>N(n,`${d}\u2026`));return a.forEach(
clearTimeout),e.setAttribute("aria-busy",--o>0),o===0&&(e.classList.remove("slow"),r.hidden=!0),p}return{element:r,ask:l}}var ut={across:18,aboveBox:16,belowBox:7},hs=6,gs=e=>e.reduce((t,n)=>t+n,0)/e.length;function xs(e,t){for(let s of e)s.rank=["box","bundle"].includes(s.item.kind)?1:0;for(let{tail:s,head:r}of t)e[r].rank=Math.max(e[r].rank,e[s].rank+1);let n=e.reduce((s,r)=>Math.max(s,r.item.kind==="leave"?0:r.rank),0)+1;for(let[s,r]of e.entries()){let o=i=>Math.min(...t.filter(a=>a.tail===i).map(({head:a})=>e[a].
rank)),l=t.filter(({tail:i})=>i===s);if(r.item.kind==="leave")r.rank=n;else if(r.item.kind==="stub")r.rank=o(s)-1;else if(r.rank===1&&l.length===1&&!t.some(({head:i})=>i===s)){let i=o(l[0].head);Number.isFinite(i)&&i%2&&([r.rank,e[l[0].head].rank]=[i-2,i-1])}}}function bs(e,t){let n=[],s=0;for(let r of e)for(r.slot=s+r.width/2,s+=r.width+ut.across,n.push({cells:[r],weight:r.weight,shift:t(r)-r.slot});n.
length>1&&n.at(-2).shift>n.at(-1).shift;){let[o,l]=n.splice(-2),i=o.weight+l.weight,a=(o.shift*o.weight+l.shift*l.weight)/i;n.push({cells:[...o.cells,...l.cells],weight:i,shift:a})}for(let{cells:r,shift:o}of n)for(let l of r)l.x=l.slot+o}function ws(e,t){let n=e[t].filter(r=>r.item),s=e.item&&n.length?n:e[t];return s.length?gs(s.map(({x:r})=>r)):e.x}function Un(e,t){let n=d=>({x:0,above:[],below:[],
width:2,weight:1,...d}),s=e.map(d=>n({item:d,width:d.size[0],weight:1e3}));xs(s,t);let r=t.map(({tail:d,head:m})=>{let u=[s[d]];for(let h=s[d].rank+1;h<s[m].rank;h++)u.push(n({rank:h}));u.push(s[m]);for(let[h,x]of u.slice(1).entries())x.above.push(u[h]),u[h].below.push(x);return u}),o=[];for(let d of new Set([...s,...r.flat()]))o[d.rank]=[...o[d.rank]??[],d];let l=o.filter(Boolean);for(let d=0;d<=
hs;d++){let m=d%2?"below":"above";for(let u of d%2?l.toReversed():l){let h=new Map(u.map(x=>[x,ws(x,m)]));bs(u.sort((x,w)=>h.get(x)-h.get(w)),x=>h.get(x))}}let i=l.flat(),a=i.reduce((d,{x:m,width:u})=>Math.min(d,m-u/2),1/0),p=0;for(let d of l){let m=d.reduce((u,{item:h})=>Math.max(u,h?.size[1]??0),0);p+=d===l[0]?0:d[0].rank%2?ut.aboveBox:ut.belowBox;for(let u of d)Object.assign(u,{x:Math.round(u.x-
a),y:p+m/2,reach:(u.item?.size[1]??m)/2});p+=m}return{size:[i.reduce((d,{x:m,width:u})=>Math.max(d,m+u/2),0),p],items:s.map(({item:d,x:m,y:u})=>({...d,at:[m,u]})),edges:t.map((d,m)=>({...d,curve:vs(r[m])}))}}function vs(e){let t=(o,l)=>o.x+Math.max(Math.min(l.x-o.x,o.width/3),-o.width/3),[n,s]=[e[0],e.at(-1)],r=[[t(n,e[1]),n.y+n.reach],...e.slice(1,-1).flatMap(({x:o,y:l,reach:i})=>[[o,l-i],[o,l+i]]),
[t(s,e.at(-2)),s.y-s.reach]];return r.flatMap(([o,l],i)=>{if(!i)return[[o,l]];let[a,p]=r[i-1];return[[a,(p+l)/2],[o,(p+l)/2],[o,l]]})}var ft=7,qn=4,ys=8,ks=[184,44],Vn={character:6.4,height:18};function mt(e,t){function n(r,o,l){if(!o)return{item:{kind:"box",box:r,size:e.boxes[r].size},boxes:[r],reads:t.reads[r]};let i=new Set;for(let a of o.boxes)for(let p of t.reads[a])l[t.writers[p]]!==o&&i.add(p);return{item:{kind:"bundle",bundle:o,size:ks},boxes:o.boxes,reads:[...i]}}function s(r,o,l){let[i,a,p]=[[],[],new Map],d=g=>i.push(
g)-1,m=(g,v)=>d({...v,label:g,size:[g.length*Vn.character+14,Vn.height]}),[u,h]=[o[0].enters,o.at(-1).leaves],x=new Set([h,...r.flatMap(({reads:g})=>g)]),w=g=>o[0].boxes[0]<=g&&g<=o.at(-1).boxes.at(-1),f=g=>g!==u&&g!==h&&t.readers[g].length>ys;u!==null&&p.set(u,d({kind:"enter",tensor:u,size:[1,1]}));for(let{item:g,boxes:v,reads:k}of r){let O=d(g),[A,y]=[0,0];for(let b of k)f(b)&&p.delete(b),!p.has(
b)&&(A++<qn||!g.bundle)&&p.set(b,m(`\u2191 ${ge(e.tensors[b].name)}`,{kind:"stub",tensor:b})),p.has(b)&&a.push({tail:p.get(b),head:O,tensor:b,to:g.box??-1});for(let b of v.flatMap(S=>e.boxes[S].writes)){let S=t.readers[b].filter(T=>!g.bundle||l[T]!==g.bundle);if(g.bundle&&(!S.length||!x.has(b)&&y++>=qn))continue;p.set(b,d({kind:"tensor",tensor:b,size:e.tensors[b].size})),a.push({tail:O,head:p.get(
b),tensor:b});let M=b===h?[]:S.filter(T=>f(b)||!w(T));if(!M.length)continue;let C=`\u2193 ${M.length} later ${M.length===1?"use":"uses"}`;a.push({tail:p.get(b),head:m(C,{kind:"onward",tensor:b,box:M[0]}),tensor:b})}}return p.has(h)&&a.push({tail:p.get(h),head:d({kind:"leave",tensor:h,size:[1,1]}),tensor:h}),{title:o.length===1&&!r.some(({item:g})=>g.bundle)?o[0].title:"",backward:o[0].backward,...Un(
i,a)}}return r=>{let o=new Array(e.boxes.length).fill(null);for(let u of r)for(let h of u.boxes)o[h]=u;let l=[],[i,a,p,d]=[[],[],[],null],m=()=>{a.length&&l.push(s(a,i,o)),[i,a]=[[],[]]};for(let u of e.segments){let{boxes:h}=u;if(!d&&!h.some(x=>o[x])){m(),u.items||Object.assign(u,s(h.map(x=>n(x)),[u],o)),l.push(u);continue}!d&&i.length&&i[0].backward!==u.backward&&m(),i.push(u);for(let x of h)d=o[x]??
d,d&&e.boxes[x].kind==="output"?p.push(n(x)):o[x]?x===d.boxes.at(-1)&&(a.push(n(x,d,o),...p),[p,d]=[[],null]):a.push(n(x));!d&&a.length>=ft&&m()}return m(),l}}var Fe={x:18,top:24,bottom:4},ue={row:12,column:44},Ss=220,$s=700,Ms=1.7,W=10,Yn=e=>Math.max(e.size[0]+2*Fe.x,Ss),pe=e=>e.size[1]+Fe.top+Fe.bottom+(ht(e,"leave")?0:10),ht=(e,t)=>e.items.find(n=>n.kind===t);function Ts(e){let t=e.reduce((i,a)=>i+pe(a)+ue.row,0),n=e.reduce((i,a)=>i+(Yn(a)+ue.column)*(pe(a)+ue.row),0),s=e.reduce((i,a)=>Math.max(i,pe(a)),0),r=t<=$s?t:Math.max(s,Math.sqrt(n/Ms)),o=[],l=1/0;
for(let i of e)l+pe(i)/2>r&&(o.push([]),l=0),o.at(-1).push(i),l+=pe(i)+ue.row;return o}function Es(e,t){let[n,s]=[ht(e.segment,"leave"),ht(t.segment,"enter")];if(!n||!s)return null;let[r,o]=[e.origin[0]+n.at[0],e.origin[1]+n.at[1]],[l,i]=[t.origin[0]+s.at[0],t.origin[1]+s.at[1]],a=(o+i)/2,[p,d,m]=[e.y+e.height+14,t.x-ue.column/2,t.y-14],u=e.x===t.x?`M${r} ${o}C${r} ${a} ${l} ${a} ${l} ${i}`:`M${r}\
 ${o}V${p-W}q0 ${W} ${W} ${W}H${d-W}q${W} 0 ${W} ${-W}V${m+W}q0 ${-W} ${W} ${-W}H${l-W}q${W} 0 ${W} ${W}V${i}`;return{tensor:s.tensor,path:u,wraps:e.x!==t.x}}function Kn(e){let t=[],n={width:0,height:0},s=0;for(let l of Ts(e)){let i=l.reduce((p,d)=>Math.max(p,Yn(d)),0),a=20;for(let p of l){let d=[s+Math.round((i-p.size[0])/2),a+Fe.top];t.push({segment:p,x:s,y:a,width:i,height:pe(p),origin:d}),a+=pe(
p)+ue.row}n.width=s+i,n.height=Math.max(n.height,a+10),s+=i+ue.column}let r=[];for(let l of t)for(let{kind:i,box:a,bundle:p,at:d}of l.segment.items){let m={frame:l,x:l.origin[0]+d[0],y:l.origin[1]+d[1],isFolded:!!p};for(let u of i==="box"?[a]:p?.boxes??[])r[u]=m}let o=t.slice(1).map((l,i)=>Es(t[i],l));return{frames:t,connectors:o.filter(Boolean),places:r,size:n}}var Xn={width:132,height:96};function Jn(e){let[t,n,s]=[E("path",{class:"land"}),E("path",{class:"dots"}),E("rect",{class:"lens"})],r=E("svg",{class:"minimap","aria-hidden":"true",onpointerdown:i,onpointermove:i},t,n,s),[o,l]=[null,null];function i(a){if(!a.buttons)return;let p=r.getBoundingClientRect();e({x:(a.clientX-p.left)/p.width*o.width,y:(a.clientY-p.top)/p.height*o.height})}return{element:r,
draw(a){({size:o,places:l}=a);let p=Math.min(Xn.width/o.width,Xn.height/o.height);r.setAttribute("width",o.width*p),r.setAttribute("height",o.height*p),r.setAttribute("viewBox",`0 0 ${o.width} ${o.height}`);let d=a.frames.map(({x:m,y:u,width:h,height:x})=>`M${m} ${u}h${h}v${x}h${-h}z`);t.setAttribute("d",d.join(""))},paint({copiesAt:a}){let d=[...new Set([...a.keys()].map(m=>l[m]))].map(({x:m,y:u})=>`\
M${m} ${u}h0`).join("");d!==n.getAttribute("d")&&n.setAttribute("d",d)},show(a){for(let[p,d]of Object.entries(a))s.setAttribute(p,d);r.classList.toggle("hidden",a.width>=o.width&&a.height>=o.height)}}}var Os=6.1,Cs=1.05,Ls=14,Zn=["selected","needs","has","traced","found"];function As(e){return`M${e[0].join(" ")}C${e.slice(1).flat().join(" ")}`}function Ns(e){let[t,n]=e.at(-1),[s,r]=e.findLast(([i,a])=>i!==t||a!==n)??[t,n-1],o=Math.atan2(n-r,t-s),l=i=>`${t-7*Math.cos(o+i)} ${n-7*Math.sin(o+i)}`;return`M${t} ${n}L${l(.5)}L${l(-.5)}z`}function xt(e,t,n,...s){let[r,o]=e.size,l=E("rect",{x:-r/2,y:-o/
2,width:r,height:o,rx:n});return E("g",{transform:`translate(${e.at.join(" ")})`,...t},l,s)}function _s(e,t){let n={class:`box ${t.kind}`,"data-box":e.box,"data-name":t.name};return xt(e,n,t.kind==="input"||t.kind==="output"?18:6,E("text",{class:"title",y:-2},t.label),E("text",{class:"name",y:11},ge(t.name)),E("title",{},`${t.title}
${t.name}`))}function Rs(e,t,n,{scale:s,largestCopy:r}){let[[o,l],[i,a]]=[t.at,t.size],p=!1,d=n.map(m=>{let u=e.edges.find(({tensor:v,to:k})=>v===m.tensor&&k===m.box),h={in:[o+i/2,l],inside:[o-i/2,l],after:[o,l+a/2+3],before:u?.curve.at(-1)},[x,w]=h[m.where]??h.in;p||=m.where==="before"&&x>o+4;let f=Math.max(12*Math.sqrt(s.of(m)/r),4),g=Oe(m.kind,x,m.where==="before"?w-4:w,f);return E("path",{class:`\
mark ${m.kind}`,d:g},E("title",{},s.about(m)))});return E("g",{class:"copies","data-box":t.box},d,Qn(t,n,s,p))}function Qn(e,t,n,s){let[[r,o],[l,i]]=[e.at,e.size],a=n.sum(t),p=e.bundle?`${a} in ${t.length}`:a,d=p.length*Os+9,[m,u]=[s?r-l/2-4:r+l/2-d+4,o-i/2-9];return[E("rect",{class:"badge",x:m,y:u,width:d,height:14,rx:4}),E("text",{class:"badge-text",x:m+d/2,y:u+10.5},p)]}var zs=12;function Bs(e,t){
let{bundle:n,size:s}=e,r=n.within?.length<=zs?` in ${n.within}`:"",o=i=>{i.stopPropagation(),t(n)},l=xt(e,{class:"box bundle","data-group":n.title,onclick:o},6,E("text",{class:"title",y:-2},n.label),E("text",{class:"name",y:13},`${n.boxes.length.toLocaleString("en")} nodes${r}`),E("title",{},`${n.title}
Click to unfold`));return l.prepend(E("rect",{class:"under",x:4-s[0]/2,y:4-s[1]/2,width:s[0],height:s[1],rx:6})),l}function Is(e){return!e||e.growth<Cs?null:E("tspan",{class:"growth",dx:6},`\xD7${e.growth.toFixed(e.growth<9.95?1:0)}`)}function Ps(e,t){if(!t&&!e.hasAttribute("data-heat"))return;let n=e.querySelector(".name");n.dataset.own??=n.textContent,n.textContent=t?.text??n.dataset.own,t?e.dataset.
heat=t.heat:delete e.dataset.heat}function gt(e,t){let n=[];if(e.size>0)for(let s of t)e.has(s)&&n.push(e.get(s));return n}function bt(e,t,n,s){let{segment:r}=e,o=r.edges.map(h=>{let x=E("path",{class:"line",d:As(h.curve)}),w=h.to!==void 0&&E("path",{class:"head",d:Ns(h.curve)});return{tensor:h.tensor,element:E("g",{},x,w)}}),l=r.items.filter(h=>["box","bundle"].includes(h.kind)).map(h=>({item:h,members:h.
bundle?.boxes??[h.box],label:h.bundle?.label??t.boxes[h.box].label,element:h.bundle?Bs(h,s):_s(h,t.boxes[h.box])})),i=r.items.filter(h=>["tensor","stub","onward"].includes(h.kind)).map(h=>{let x=t.tensors[h.tensor],w=E("text",{y:3.6},h.label),g={"data-box":h.box??n[h.tensor],"data-tensor":x.name,"data-jump":h.kind!=="tensor"},v=xt(h,g,9,w,E("title"));return{item:h,tensor:x,text:w,element:v}}),a=E(
"g"),p=[o,l,i].map(h=>h.map(x=>x.element)),d=E("g",{transform:`translate(${e.origin.join(" ")})`},p,a);function m(h,x){let{item:w,tensor:f,text:g,element:v}=h,k=x.orderOf(w.tensor),O=x.changed.has(w.tensor),A=[x.pinned.has(w.tensor)&&"pinned",O&&"changed",O&&x.flashes&&"flash"].filter(Boolean),y=[x.changed.get(w.tensor),x.ambiguous.has(w.tensor),x.padded.get(w.tensor)],b=JSON.stringify([k,x.classOf(
w.tensor),A,y]);if(b===h.look)return;h.look=b,v.lastChild.textContent=[f.name,f.type,x.changed.get(w.tensor)].filter(Boolean).join(`
`),v.setAttribute("class",["pill",w.kind,x.classOf(w.tensor),...A].join(" "));let S=O?Math.min(Math.abs(n[w.tensor]-x.editedBox)*Ls,700):0;v.style.setProperty("--delay",`${S}ms`),w.kind==="tensor"&&N(g,E("tspan",{},f.shape),k.letters&&E("tspan",{class:"letters",dx:6},k.letters),k.digits&&E("tspan",{class:k.letters?"digits":"letters",dx:6},k.digits),x.ambiguous.has(w.tensor)&&E("tspan",{class:"lett\
ers"},"*"),Is(x.padded.get(w.tensor)))}function u({item:h,members:x,label:w,element:f},g){let[v,k]=[gt(g.copiesAt,x).flat(),gt(g.flags,x)],O=Object.keys(ve).find(b=>k.includes(b));for(let b in ve)f.classList.toggle(b,b===O);f.classList.toggle("pruned",x.every(b=>g.pruned.has(b))),f.classList.toggle("moves",v.some(b=>h.bundle||b.where.startsWith("in")));let[A,y]=[f.querySelector(".title"),(ve[O]??"")+
w];return A.textContent!==y&&(A.textContent=y),Ps(f,g.timeOf?.(x)),v.length?h.bundle?Qn(h,v,g.scale):Rs(r,h,v,g):null}return{element:d,paint(h){for(let{tensor:w,element:f}of o)Ce(f,`edge ${h.classOf(w)}`);for(let w of i)m(w,h);let x=E("g",{},l.map(w=>u(w,h)));x.isEqualNode(a)||a.replaceChildren(...x.childNodes)},highlight(h){for(let{members:x,element:w}of l){let f=gt(h.marks,x),g=Zn.find(v=>f.includes(
v));for(let v of Zn)w.classList.toggle(v,v===g)}}}}var eo={ArrowLeft:[80,0],ArrowRight:[-80,0],ArrowUp:[0,80],ArrowDown:[0,-80]};function to(e,t,n){return t+32<=n?(n-t)/2:Math.min(Math.max(n/2-e,n-t-64),16)}function no(e,{onChange:t}){let[n,s]=[null,null],[r,o,l]=[0,0,1],i=!1,a=new Map,p=!1,d=()=>Math.min((e.clientWidth-32)/n.width,(e.clientHeight-32)/n.height,1.2);function m(){let[y,b]=[e.clientWidth,e.clientHeight];r=Math.min(Math.max(r,60-n.width*
l),y-60),o=Math.min(Math.max(o,60-n.height*l),b-60),t({x:r,y:o,scale:l},{x:-r/l,y:-o/l,width:y/l,height:b/l})}function u(y,b=l){l=b,r=to(y.x*l,n.width*l,e.clientWidth),o=to(y.y*l,n.height*l,e.clientHeight),m()}function h(y,b=e.clientWidth/2,S=e.clientHeight/2){let M=Math.min(Math.max(l*y,d()*.7),2.5);r=b-(b-r)*M/l,o=S-(S-o)*M/l,l=M,m()}function x(y,b){r+=y,o+=b,m()}let w=()=>u({x:n.width/2,y:n.height/
2},d());function f(y){let[b,S]=[r+y.x*l,o+y.y*l];return b<64||b>e.clientWidth-64||S<16||S>e.clientHeight-48}function g(){if(d()>=.7)return w();l=.9,r=Math.max((e.clientWidth-n.width*l)/2,16),o=0,f(s)?u(s):m()}function v(y){let b=y.ctrlKey||y.metaKey;if(!b&&!e.matches(":focus-within"))return;y.preventDefault();let S=y.deltaMode?16:1,M=e.getBoundingClientRect(),C=Math.max(-40,Math.min(40,y.deltaY*S));
b?h(Math.exp(-C/130),y.clientX-M.left,y.clientY-M.top):x(-y.deltaX*S,-y.deltaY*S)}function k(){let[y,b=y]=a.values(),S=Math.hypot(y.x-b.x,y.y-b.y);return{x:(y.x+b.x)/2,y:(y.y+b.y)/2,span:S}}function O(y){y.buttons||a.delete(y.pointerId);let[b,S]=[a.get(y.pointerId),{x:y.clientX,y:y.clientY}];if(!b||!p&&Math.hypot(S.x-b.x,S.y-b.y)<4)return;e.setPointerCapture(y.pointerId),p=!0;let M=k();a.set(y.pointerId,
S);let[C,T]=[k(),e.getBoundingClientRect()];x(C.x-M.x,C.y-M.y),M.span&&C.span&&h(C.span/M.span,C.x-T.left,C.y-T.top)}e.addEventListener("wheel",v,{passive:!1}),e.addEventListener("pointerdown",y=>{y.isPrimary&&(a.clear(),p=!1),y.button===0&&a.set(y.pointerId,{x:y.clientX,y:y.clientY})}),e.addEventListener("pointermove",O);for(let y of["pointerup","pointercancel"])e.addEventListener(y,b=>a.delete(b.
pointerId));e.addEventListener("click",y=>p&&y.stopImmediatePropagation(),{capture:!0}),e.addEventListener("keydown",y=>{if(!(y.ctrlKey||y.metaKey)){if(y.key in eo)x(...eo[y.key]);else if(y.key==="+"||y.key==="=")h(1.3);else if(y.key==="-")h(1/1.3);else if(y.key==="0")w();else return;y.preventDefault()}});let A=new ResizeObserver(()=>{!e.clientWidth||!e.clientHeight||(i?m():g(),i=!0)});return A.observe(
e),{fit:w,zoom:h,centreOn:u,reveal(y,b){(!b||f(y))&&u(y,b?l:Math.max(l,.9))},setDrawing(y,b,S){[n,s]=[y,b??{x:0,y:0}],i&&(S?x((S.x-b.x)*l,(S.y-b.y)*l):g())},dispose:()=>A.disconnect()}}var oo=3e3,ro=12e3,Ds=.42,Fs=6.2;function js({items:e}){let{box:t,bundle:n}=e.find(({kind:s})=>s==="box"||s==="bundle");return n?.boxes[0]??t}function Hs({segment:e,x:t,y:n,width:s,height:r},o,l){let[i,a]=[Math.floor((s-44)/Fs),e.title||(o?.title??"")],p=a.length>i?`\u2026${a.slice(1-i)}`:a,d=u=>{u.stopPropagation(),l(o,js(e))},m=o&&E("g",{class:"fold",transform:`translate(${t+s-14} ${n+13})`,onclick:d},
E("circle",{r:8}),E("path",{d:"M-4 0h8"}),E("title",{},`Fold ${o.title}`));return{outline:E("rect",{class:e.backward?"frame backward":"frame",x:t,y:n,width:s,height:r,rx:10}),title:[E("text",{class:"frame-title",x:t+10,y:n+15},p),m]}}function Gs(e,t){let[n,s]=[t.width/4,t.height/4];return e.x<t.x+t.width+n&&e.x+e.width>t.x-n&&e.y<t.y+t.height+s&&e.y+e.height>t.y-s}var je=e=>e.reduce((t,n)=>t+n.segment.
items.length,0);function so(e,t,{groupOf:n,onSelect:s,onJump:r,onOpen:o,onFold:l}){let[i,a,p]=[E("g"),E("g"),new Map],d=c("div",{class:"canvas",tabindex:0,role:"application","aria-label":"The graph. Press ? for its keys."},E("svg",{width:"100%",height:"100%"},a)),[m,u,h,x,w]=[null,new Map,[],null,{marks:new Map}],f=null;function g(b){for(let[S,M]of p)b.has(S)||(M.element.remove(),p.delete(S));for(let S of b){
if(p.has(S))continue;let M=bt(S,e,t.writers,o);x&&M.paint({...x,flashes:!1}),M.highlight(w),i.append(M.element),p.set(S,M)}}let v=Jn(b=>k.centreOn(b)),k=no(d,{onChange({x:b,y:S,scale:M},C){a.setAttribute("transform",`translate(${b} ${S}) scale(${M})`),d.classList.toggle("far",M<Ds),f=C,v.show(C);let T=m.frames.filter(P=>Gs(P,C));d.classList.toggle("outlines-only",je(T)>oo),g(new Set(je(T)>oo?[]:T))}});
function O(){for(let{element:S,tensor:M,wraps:C}of h)Ce(S,`edge ${x.classOf(M)} ${C?"wraps":""}`);let b=new Set([...x.copiesAt.keys()].map(S=>m.places[S].frame));for(let[S,{outline:M}]of u)M.classList.toggle("copying",b.has(S));for(let S of p.values())S.paint(x);v.paint(x)}d.addEventListener("click",b=>{let S=b.target.closest("[data-box]");(S&&(S.hasAttribute("data-jump")||d.classList.contains("fa\
r"))?r:s)(S&&Number(S.dataset.box))});let A=(b,S,M)=>c("button",{title:S,"aria-label":S,onclick:M},b),y=c("div",{class:"zoom"},A("+","Zoom in",()=>k.zoom(1.4)),A("\u2212","Zoom out",()=>k.zoom(1/1.4)),A("Fit","Fit the whole graph",k.fit));return{element:c("div",{class:"drawing"},d,v.element,y),focus:()=>d.focus({preventScroll:!0}),isFolded:b=>m.places[b].isFolded,reveal:(b,S)=>k.reveal(m.places[b],
S),dispose:k.dispose,middleBox(){let b=({x:M,y:C})=>Math.hypot(M-f.x-f.width/2,C-f.y-f.height/2),{places:S}=m;return S.reduce((M,C,T)=>f&&b(C)<b(S[M])?T:M,0)},show(b,S,M=S){let C=S===void 0?null:m.places[M];m=Kn(b),u=new Map(m.frames.map(L=>[L,Hs(L,n(L.segment),l)])),h=m.connectors.map(L=>({...L,element:E("g",{},E("path",{class:"line",d:L.path}))})),g(new Set);let[T,P]=["outline","title"].map(L=>[
...u.values()].map($=>$[L]));N(a,T,h.map(({element:L})=>L),P,i),v.draw(m),x&&O(),k.setDrawing(m.size,m.places[S??0],C)},paint(b){x=b,x&&O()},highlight(b){w=b,d.classList.toggle("dimmed",!!b.dims);for(let S of p.values())S.highlight(w)},inFrames(b){return je(m.frames)>ro?null:b(m.frames.map(S=>{let[{outline:M,title:C},T]=[u.get(S),bt(S,e,t.writers,o)];return T.paint({...x,flashes:!1}),{frame:S,elements:[
M,C[0],T.element]}}))},whole(b){if(je(m.frames)>ro)return null;d.classList.remove("far","outlines-only"),g(new Set(m.frames));let S=b(a,m.size,getComputedStyle(d).backgroundColor);return k.zoom(1),S}}}var Ws=1500,Us=300,qs=2;function wt(e,t){let n=e.groups.map(f=>({...f,label:ge(f.title)}));for(let f of n)f.depth=f.parent===null?0:n[f.parent].depth+1;let s=n.map(({title:f,first:g,depth:v})=>[v,f,e.boxes[g].name].join()),r=n.reduce((f,g)=>Math.max(f,g.depth+1),0),o=f=>e.boxes[f].kind!=="input"&&e.boxes[f].kind!=="output",l=({first:f,last:g})=>he(f,g+1).filter(o),i=f=>o(f)?n.filter(({first:g,last:v})=>g<=
f&&f<=v):[],[a,p,d]=[new Set,r,null];function m(){let f=[];for(let{id:g,parent:v}of n)f[g]=v!==null&&(f[v]||a.has(v));return n.filter(({id:g})=>a.has(g)&&!f[g]).map(g=>({...g,within:n[g.parent]?.label,boxes:l(g)}))}function u(){let f=[[]],g=0;for(let{boxes:k}of e.segments){g>=ft&&(f.push([]),g=0);for(let O of k)d.has(O)?(f.push([]),g++):o(O)&&f.at(-1).push(O)}let v="no copies";return f.filter(k=>k.
length>=qs).map(k=>({title:v,label:v,boxes:k}))}let h=()=>d?u():m(),x=()=>h().reduce((f,{boxes:g})=>f-g.length+1,e.boxes.length);function w(f){[p,d]=[Math.min(Math.max(f,0),r),null];let g=f<=r;a=new Set(n.filter(v=>v.depth>=p||v.isFusion&&g).map(({id:v})=>v))}if(w(r),x()>Ws)for(;p>0&&x()>Us;)w(p-1);return{bundles:h,around:i,canFold:n.length>0,isNearCopies:()=>d!==null,changeDepth(f){let g=x();do w(
p+f);while(x()===g&&p>0&&p<r);f>0&&x()===g&&w(r+1)},memento:()=>({depth:p,folded:new Set([...a].map(f=>s[f])),nearCopies:d}),resume(f,g){p=Math.min(f.depth,r+1),a=new Set(n.filter(({id:v})=>f.folded.has(s[v])).map(({id:v})=>v)),d=f.nearCopies&&new Set([...f.nearCopies].map(g))},fold(f){d=null,a.add(f.id)},open(f){if(d)for(let g of f.boxes)d.add(g);else a.delete(f.id)},reveal(f){if(d)d.add(f);else for(let{
id:g}of i(f))a.delete(g)},keepNear(f){d=f&&new Set(f.flatMap(g=>[g,...t.producers(g),...t.consumers(g)]))}}}function ao(e,t,n){let[s,r]=[wt(e,t),mt(e,t)],o=so(e,t,{groupOf:u,onSelect:w,onJump:g,onOpen:v,onFold:k}),[l,i,a,p,d]=[null,null,null,[],[]],m=!1;function u({items:$}){let z=$.flatMap(({kind:I,box:ie,bundle:fe})=>I==="box"?[ie]:fe?[fe.boxes[0],fe.boxes.at(-1)]:[]).filter(I=>!["input","output"].includes(e.boxes[I].kind)),B=({id:I})=>$.some(({bundle:ie})=>ie?.id===I);return z.length&&!s.isNearCopies()?
s.around(z[0]).findLast(I=>I.last>=z.at(-1)&&!B(I)):void 0}let h=($,R)=>o.show(r(s.bundles()),$,R);function x(){let $=a&&i!==null?t.reach(i,t[a]):[],R=[["found",d],["traced",$],["has",p[0]??[]],["needs",p[1]??[]],["selected",[i]]],z=new Map(R.flatMap(([B,I])=>[...I].map(ie=>[ie,B])));o.highlight({marks:z,dims:a&&i!==null||m})}function w($){[i,p,a]=[$,[],$===null?null:a],m=!1,x(),n($)}function f($,R=!1){
o.isFolded($)&&(s.reveal($),h($)),o.reveal($,R)}function g($){$!=null&&(f($),w($))}function v($){s.open($),h($.boxes[0])}function k($,R=i){s.fold($),h(R),o.reveal(R,!0)}function O($){let[R,z]=[s.memento(),o.middleBox()],B=$();[s,r]=[wt(e,t),mt(e,t)],s.resume(R,B),[i,p,d]=[B(i)??null,[],[]],o.paint(null),h(B(z),z),x()}let A=()=>[...l.copies,...l.notices.filter(({kind:$})=>$==="error")].map(({box:$})=>$).
filter($=>$!==null);function y($){let R=[...new Set(l.copies.toSorted((B,I)=>I.bytes-B.bytes).map(({box:B})=>B))],z=R.indexOf(i);g(R.at(z<0?Math.min($,0):(z+$)%R.length))}function b($){$(),h(i??void 0),i!==null&&o.reveal(i,!0)}function S($){a=a===$?null:$,x()}let[M,C]=[()=>l.copies.length>0,()=>i!==null],T=($,R)=>({key:$,title:`Trace all its ${R}`,run:()=>S(R),isEnabled:C}),P=($,R,z,B)=>({key:$,label:R,
title:z,joins:B>0,run:()=>b(()=>s.changeDepth(B)),isEnabled:()=>s.canFold}),L=[{key:"p",label:"\u2039",title:"Previous copy",run:()=>y(-1),isEnabled:M},{key:"n",label:"Copy \u203A",title:"Next copy, largest first",joins:!0,run:()=>y(1),isEnabled:M},{key:"c",label:"Only copies",title:"Show only the copies and their neighbours",run:()=>b(()=>s.keepNear(s.isNearCopies()?null:A())),isOn:()=>s.isNearCopies()},
P("[","Fold","Fold one level",-1),P("]","Unfold","Unfold one level",1),{key:"f",title:"Fold the node's module",run:()=>k(s.around(i).at(-1)),isEnabled:()=>C()&&s.around(i).length>0},{key:"k",title:"Go to its producer",run:()=>g(t.producers(i)[0]),isEnabled:C},{key:"j",title:"Go to its consumer",run:()=>g(i===null?0:t.consumers(i)[0])},T("u","producers"),T("d","consumers"),{key:"Escape",title:"Sele\
ct nothing",run:()=>w(null)}];return h(),{drawing:o,commands:L,goTo:g,select:w,reveal:f,fold:k,trace:S,changeScene:O,around:$=>s.around($),selected:()=>i,traced:()=>a,update($){l=$,s.isNearCopies()&&(s.keepNear([...A(),...i===null?[]:[i]]),h(i??o.middleBox()))},light($){p=$,x()},mark($,R){[d,m]=[$,R&&$.length>0],x()}}}var co=.7,io=1200,lo=40,Vs="The drawing is too large to print. Fold it, or show only the copies.";function Ys(e,{rows:t,columns:n,sorted:s}){let r=a=>n[s].value(a)??0,o=a=>c("tr",{},n.map(p=>c("td",{class:p.class},(p.cell??p.value)(a)))),l=s===void 0?t:t.toSorted((a,p)=>r(p)-r(a)),i=n.map(({title:a})=>c("th",{},a));return[c("h2",{},`${e}: ${t.length.toLocaleString("en")}`),c("table",{},c("thead",{},
c("tr",{},i)),Ae(c("tbody",{},l.map(o)),n))]}function*Ks({frame:e,elements:t}){for(let n=0;n===0||n+lo<e.height;n+=io-lo){let[s,r]=[e.width+4,Math.min(e.height-n,io)+4],o=`${e.x-2} ${e.y+n-2} ${s} ${r}`,l=t.map(i=>i.cloneNode(!0));yield E("svg",{viewBox:o,width:s*co},l)}}function Xs(e){let t=e.flatMap(r=>[...Ks(r)]),n=c("div",{class:"canvas"},t),s=e.reduce((r,{frame:o})=>Math.max(r,o.width),0);return n.
style.columnWidth=`${s*co*.85}px`,n}function po(e,{drawing:t,legend:n,tables:s,stateNow:r}){let[o,l]=[null,!1];function i(){a();let d=r(),m=Object.entries(s.all()).filter(([u,{rows:h}])=>u!=="Tensors"&&h.length>0);o=c("div",{class:"paper"},c("p",{},`Below is strategy ${d.strategy} on target ${d.target}.`),m.map(([u,h])=>Ys(u,h)),c("h2",{},"The graph, down each column and on to the next"),n.element.
cloneNode(!0),t.inFrames(Xs)??c("p",{},Vs)),e.append(o),l=e.classList.contains("dark"),e.classList.remove("dark")}function a(){o&&(o.remove(),o=null,e.classList.toggle("dark",l))}let p=new AbortController;return addEventListener("beforeprint",i,{signal:p.signal}),addEventListener("afterprint",a,{signal:p.signal}),()=>p.abort()}var uo={ArrowDown:1,ArrowUp:-1,PageDown:5,PageUp:-5};function fo(e){let t=(n,s,...r)=>({key:n,title:s,run(){let o=l=>[...e.querySelectorAll(l)].find(i=>i.checkVisibility());r.map(o).find(Boolean)?.focus()}});return[t("l","Go to the layouts, or the panel","aside .result .picker button","aside :is(a, button, input)"),t("i","Go to the input sizes",".size-fields input"),t("r","Go to the table's rows",
"tr.selected","tr[data-box]","[role=tab]",".stepper input"),t("s","Go to the strategies and the target",".total[aria-pressed=true]"),t("g","Go to the drawing",".canvas")]}function mo(e){function t(s){for(let r of e.querySelectorAll("tr[tabindex]"))r.tabIndex=r===s?0:-1}let n=()=>t(e.querySelector("tr[tabindex]:focus")??e.querySelector("tr[tabindex]"));new MutationObserver(n).observe(e,{childList:!0}),
e.addEventListener("focusin",s=>t(s.target.closest("tr"))),e.addEventListener("keydown",s=>{if(!(s.key in uo))return;s.preventDefault();let r=[...e.querySelectorAll("tr[tabindex]")],o=r.indexOf(s.target.closest("tr")),l=Math.min(Math.max(o+uo[s.key],0),r.length-1);r[l].focus()})}var vt=e=>e.toLowerCase().replace(/(?<=\d)x(?=\d)/g,"\xD7"),ho=({orders:e})=>e.map(({letters:t,digits:n,key:s})=>vt(`${t} ${n} ${s}`));function go(e,{onMatches:t,goTo:n,onLeave:s}){let r=c("span",{class:"count","aria-live":"polite"}),o=c("input",{type:"search",placeholder:"Name, op, shape or layout","aria-label":"Search",spellcheck:"false",oninput:x,onkeydown(f){f.key==="Enter"&&a.length&&w(f.shiftKey?
-1:1),f.key==="Escape"&&(o.value="",x(),s())}}),[l,i,a,p,d]=[null,null,[],-1,null],m=()=>vt(o.value).split(/\s+/).filter(Boolean);function u({title:f,name:g,writes:v}){let k=v.map(O=>e.tensors[O]);return vt([f,g,...k.map(O=>`${O.name} ${O.shape} ${O.type.replaceAll(", ","\xD7")}`)].join(" "))}function h(f){l!==e.boxes&&([l,i]=[e.boxes,e.boxes.map(u)]);let g=ho(d);return f.reduce((v,k)=>{let O=g.map(
y=>y.includes(k)),A=y=>O[d.tensorOrders[y]];return v.filter(y=>i[y].includes(k)||e.boxes[y].writes.some(A))},he(0,i.length))}function x(f){let g=m();a=g.length?h(g):[],p=-1,r.textContent=g.length?`${a.length.toLocaleString("en")} found`:"",t(a,!!f)}function w(f){p=(Math.max(p,f<0?0:-1)+f+a.length)%a.length,r.textContent=`${p+1} of ${a.length.toLocaleString("en")}`,n(a[p])}return{element:c("span",{
class:"search"},o,r),focus:()=>o.select(),update(f){let g=[d??f,f].flatMap(ho).join(" ");d=f,m().some(v=>l!==e.boxes||g.includes(v))&&x()}}}var Js=900;function Zs(e){let[t,n]=[Y(e),Y(e,"optimal")],s=e.pins.length?"given your pins, ":"",r=t.fails?"fails":`costs ${U(t.bytes)}, with ${t.count}`,o=`Done: ${s}${e.strategy} ${r}. `;if(!n||e.strategy==="optimal")return o;if(n.fails)return`${o}Strategy optimal fails${t.fails?" too":""}. `;let[l,i]=[n.proven?"The optimum":"The best plan found",t.bytes-n.bytes];return t.fails?`${o}${l} runs, an\
d costs ${U(n.bytes)}. `:`${o}${l} costs ${i>0?`${U(n.bytes)}, ${U(i)} less`:"no less"}. `}function Qs(e){let t=n=>new Map(e.flatMap(s=>s[n].map(([r,o,l,i])=>[r,{key:o,letters:l,digits:i}])));return{orders:t("decided"),wanted:t("wanted"),copies:new Set(e.map(({copy:n})=>n)),boxes:new Set(e.map(({box:n})=>n)),fresh:new Set(e.at(-1).decided.map(([n])=>n)),box:e.at(-1).box}}function xo({onStep:e,showOptimum:t}){
let n=(f,g,v)=>c("button",{title:g,"aria-label":g,onclick:v},f),s=n("Play","Play or pause",()=>u(!m)),r=c("input",{type:"range",min:0,"aria-label":"Step",oninput:()=>h(Number(r.value))}),[o,l]=[c("span",{class:"count"}),c("p",{"aria-live":"polite"})],i=c("div",{class:"stepper",hidden:!0},c("div",{},n("\u2039","Previous step",()=>h(d-1)),s,n("\u203A","Next step",()=>h(d+1)),r,o),l),[a,p,d,m]=[null,
null,0,null];function u(f){clearInterval(m),f&&d===a.length&&w(0),m=f?setInterval(()=>w(d+1),Js):null,s.textContent=f?"Pause":"Play"}function h(f){u(!1),w(f)}function x(){let f=c("button",{class:"link",onclick:t},"Show strategy optimal");return[Zs(p),p.strategy!=="optimal"&&f]}function w(f){d=r.value=Math.min(Math.max(f,0),a.length);let g=a[d];o.textContent=g?`${d+1} of ${a.length}`:"end",g||u(!1),
N(l,g?[c("span",{class:`action ${g.action}`},g.action),H(g.text)]:x()).scrollTop=0,e(g?Qs(a.slice(0,d+1)):null)}return{element:i,isOpen:()=>a!==null,step:f=>h(d+f),open(f,g){[a,p,r.max,i.hidden]=[f,g,f.length,!1],i.parentElement.scrollIntoView({block:"nearest"}),w(0)},close(){u(!1),[a,i.hidden]=[null,!0]}}}var yt=20,ea=400,ta=new Intl.Collator("en",{numeric:!0});function bo(e,t,n,s){let[r,o,l]=[c("tr"),c("tbody"),c("div",{class:"tabs",role:"tablist"})],i=c("div",{class:"scroller",onscroll:S},c("table",{},c("thead",{},r),o)),a=c("button",{class:"link",title:"Download this table",onclick:k},"CSV"),p=c("div",{class:"tables"},c("div",{class:"bar"},l,a),i);mo(o);let d={},[m,u,h,x,w]=[null,"Copies",null,0,
new Map],f=()=>`${u} ${m[u].columns[0].title}`,g=()=>d[f()]??{column:m[u].sorted,falls:!0};function v(){let[{rows:T,columns:P},{column:L,falls:$}]=[m[u],g()];if(L===void 0)return T;let{value:R}=P[L],z=(B,I)=>typeof B=="string"?ta.compare(B,I):(B??0)-(I??0);return T.toSorted((B,I)=>z(R(B),R(I))*($?-1:1))}function k(){let{columns:T}=m[u],P=[T.map(({title:L})=>L),...v().map(L=>T.map(({value:$})=>$(L)))];
xe(`${e.model}-${u.toLowerCase()}.csv`,Pt(P),"text/csv")}function O({title:T,width:P,falls:L=T==="Bytes"},$){let{column:R,falls:z}=g(),I=c("th",{"aria-sort":R===$&&(z?"descending":"ascending")},c("button",{onclick:()=>{d[f()]={column:$,falls:R===$?!z:L},b()}},T));return I.style.width=P??"",I}function A(T){let P=()=>T.box!==null&&n(T.box);return c("tr",{"data-box":T.box,tabindex:0,onclick:P,onkeydown:L=>L.
key==="Enter"&&P()},m[u].columns.map(L=>c("td",{class:L.class,title:L.value(T)},(L.cell??L.value)(T))))}function y(T){let[{columns:P},L]=[m[u],w],$=P.map(({title:R})=>R).join();return w=new Map,T.map(R=>{let z=JSON.stringify([$,R.box,R.line,...P.map(({value:I})=>I(R))]),B=!w.has(z)&&L.get(z)||A(R);return w.set(z,B),B})}function b(T=yt){let[{columns:P,empty:L},$]=[m[u],v()],R=(...I)=>c("tr",{class:"\
wide"},c("td",{colspan:P.length},I));x=T;let z=I=>c("button",{role:"tab","aria-selected":String(I===u),onclick:()=>C(I)},`${I} `,c("span",{class:"muted"},m[I].rows.length.toLocaleString("en")));N(l,Object.keys(m).map(z)),N(r,P.map(O));let B=$.length>T?`${($.length-T).toLocaleString("en")} more`:!$.length&&L;Et(Ae(o,P),[...y($.slice(0,T)),...B?[R(B)]:[]]),M()}function S(){i.scrollTop+2*i.clientHeight>
i.scrollHeight&&x<m[u].rows.length&&b(2*x)}function M(){for(let T of o.children)T.classList.toggle("selected",T.dataset.box===String(h))}function C(T){u=T,b(),i.scrollTop=0}return{element:p,open:C,all:()=>m,update(T){m=s(Wt(e,t,T)),m[u]||(u="Copies"),b(Math.max(x,yt))},select(T){h=T;let P=v().findIndex(z=>T!==null&&z.box===T);P>=x&&P<ea&&b(P+yt),M();let L=o.querySelector(".selected"),[$,R]=[i.scrollTop+
r.offsetHeight,i.scrollTop+i.clientHeight];L&&(L.offsetTop<$||L.offsetTop+L.offsetHeight>R)&&(i.scrollTop=L.offsetTop-i.clientHeight/2)}}}var wo={current:"What happens today: each node keeps the file's layout if the target allows it",propagate:"Greedy, as in XLA: spread the pins, then the heaviest kernels' layouts",optimal:"The least that can be copied under this target's model",tuned:"The changes that tuning chose"},vo=e=>["current","propagate","optimal"].every(t=>Y(e,t));function na({change:e,fails:t}){return e!==0&&c("span",{class:`\
change ${e>0||t?"worse":"better"}`},ce(e))}function oa({bytes:e,moved:t,padding:n}){return c("span",{class:"row padding"},`${e>t?"with":"+"} ${U(n)} padding`)}function ra(e,t){return[[c("span",{class:"strategy"},e),c("b",{},"\u2026"),t&&"\xA0"].map(s=>s&&c("span",{class:"row"},s)),c("span",{class:"bar"})]}function yo(e,{editable:t,act:n,fastest:s}){let r=new Map(Object.keys(wo).map(f=>[f,c("button",
{class:"total","data-strategy":f,onclick:()=>n({action:"strategy",name:f})})])),o=c("select",{"aria-label":"Target",onchange:()=>n({action:"target",name:o.value})}),l=c("select",{"aria-label":"Pins",onchange:()=>n({action:"pinned",name:l.value==="yours"})},["yours","none"].map(f=>c("option",{},f))),[i,a]=[c("label",{},"Target",o),c("label",{},"Pins",l)],p=c("button",{onclick:()=>n({action:"redo"})},
"Redo"),d=c("button",{onclick:()=>n({action:"undo"})},"Undo"),m=c("button",{onclick:()=>n({action:"reset"})},"Reset"),u=Te({type:"number",min:0,max:e.configs-1,placeholder:`0 to ${e.configs-1}`},({value:f})=>f&&n({action:"config",number:Number(f)})),[h,x]=[c("div",{class:"muted"}),c("div",{class:"muted baseline"})];return{element:c("header",{},c("div",{class:"model"},c("h1",{title:e.model},e.model),
c("div",{class:"muted",title:e.about},e.about),h,x),c("div",{class:"totals",role:"group","aria-label":"Strategies"},[...r.values()],s),c("div",{class:"settings"},t&&e.configs>0&&c("label",{},"Config",u),i,a,t&&c("div",{},d,p,m))),update(f){let g=Math.max(1,...f.totals.map(k=>k.moved+k.padding)),v=f.totals.some(k=>k.padding>0);r.forEach((k,O)=>{let A=Y(f,O);if(k.setAttribute("aria-pressed",O===f.strategy),
k.hidden=O==="tuned"&&(!A||!!f.time?.fastest),!A){N(k,ra(O,v));return}k.title=`${wo[A.strategy]}.
${A.bytes.toLocaleString("en")} bytes, ${A.verdict}.`;let y=["moved","padding"].map(b=>{let S=c("span",{class:b});return S.style.width=`${100*A[b]/g}%`,S});N(k,c("span",{class:"row"},c("span",{class:"strategy"},A.strategy),A.fails?c("span",{class:"change worse"},"\u26A0 fails"):A.count),c("span",{class:"row"},c("b",{},A.cost),na(A)),v&&oa(A),c("span",{class:"bar"},y))}),Ee(u,String(f.config??"")),
[h.textContent,h.title,h.hidden]=[`bytes at ${e.sizes}`,e.sizes,!e.sizes],[x.textContent,x.hidden]=[`as written, without pins: ${f.baseline}`,!f.baseline],o.length!==f.targets.length&&N(o,f.targets.map(k=>c("option",{value:k},k))),[i.hidden,a.hidden]=[f.targets.length<2,!f.hadPins],[o.value,l.value]=[f.target,f.pins.length?"yours":"none"],p.disabled=!f.canRedo,o.title=f.targetAbout,d.disabled=!f.canUndo,
m.disabled=!f.canReset}}}function ko(e,t){let{scene:n,editable:s,request:r}=t,[o,l,i,a]=[null,null,null,0],p=c("div",{class:"explorer",tabindex:-1}),[d,m,u]=[Ge(n),vn(),Gn()],{ask:h,element:x}=Wn(p,t.request),w=ao(n,d,Co),{drawing:f,goTo:g}=w,v=go(n,{onMatches:w.mark,goTo:g,onLeave:f.focus}),k=xo({onStep:fe,showOptimum:()=>z({action:"strategy",name:"optimal"})}),O=In(n,{state:()=>o??t.state(),editable:s,act:z,onSwitch:I}),
[A,y]=[yo(n,{editable:s,act:z,fastest:O.card}),Lt(m,n)],b=bo(n,d,g,O.tables),S=s?jt(n,{ask:h,act:z,showError:_=>u.show(_,!0)}):null,M=[v,y,b],[C,T]=[c("div",{class:"page"}),c("div")],P=c("aside",{"aria-label":"Details"},C,S?.element),L=(_,D,j)=>({key:_,title:j,run:()=>z({action:D})}),$=Pn(p,v,[{key:"/",title:"Search",run:v.focus},...fo(p),...w.commands,{key:"w",label:"Watch",title:"Watch propagati\
on",run:ie,isOn:k.isOpen,isEnabled:()=>o.hasSteps},{key:",",title:"Previous step",run:()=>k.step(-1),isEnabled:k.isOpen},{key:".",title:"Next step",run:()=>k.step(1),isEnabled:k.isOpen},...s?[L("z","undo","Undo"),L("Z","redo","Redo")]:[],...O.commands,{label:"SVG",title:"Download the drawing",run:Oo}]);f.element.append(u.element,x,$.help);let R=[$.element,k.element,f.element,O.legend,y.element,b.element];
p.append(A.element,T,c("main",{},c("div",{class:"stage"},R),P));async function z(_){let D=await h(_),j=!D.error&&!D.stopped;j||A.update(o);let te=j&&(_.action==="pin"||_.action==="unpin")&&i,X=[D.message,D.stopped&&"Stopped. The plan is as it was.",te&&qe(te)];return te?.failure&&X.reverse(),u.show(D.error??X.filter(Boolean).join(" "),!!(D.error||te?.failure)),j}function B(_){l=At(o,m,{changes:i,editedBox:w.
selected(),settled:_}),f.paint(_?l:O.painted(l))}function I(){k.close(),B(null);for(let _ of[O,$,b])_.update(o)}async function ie(){if(k.isOpen())return k.close(),fe(null);if(!(o.isReplayed||o.strategy==="propagate")&&!await z({action:"strategy",name:"propagate"}))return;let[D,{steps:j}]=[o,await h({action:"steps"})];j?.length&&D===o?k.open(j,o):u.show("There are no steps to show for this graph."),
$.update()}function fe(_){B(_),w.light([_?.box==null?[]:[_.box]]),_?.box!=null&&w.reveal(_.box,!0)}let Eo=po(p,{drawing:f,legend:y,tables:b,stateNow:()=>o});function Oo(){let _=f.whole(It);_?xe(`${n.model}.svg`,_,"image/svg+xml"):u.show("The drawing is too large for one file. Fold it, or show only the copies.",!0)}function Co(_){b.select(_),$.update(),He(!0)}async function He(_){let[D,j]=[++a,w.selected()],
X={scene:n,state:o,paint:l,changes:i,links:d,navigation:w,editable:s,ask:h,act:z,price:(me,Me)=>t.request({action:"price",key:me,layout:Me}),goTo:g,request:r},le=j===null&&Qt(X);if(j!==null){let{details:me,record:Me,error:St,stopped:zo}=await h({action:"details",box:j});if(D!==a||zo)return;if(St)return u.show(St,!0);if(!Me)return;let Bo=me?.copies.length?me.copies:me?.results??[],$t=Io=>Bo.flatMap(
({chains:Po})=>Po[Io]??[]);k.isOpen()||w.light([$t(0),$t(1)]),le=wn(j,Me,me,X)}_&&C.matches(":focus-within")&&f.focus(),_?N(C,le).scrollTop=0:jn(C,()=>N(C,le))}function Lo(_){let D=({kind:X,name:le})=>`${X} ${le}`,[j,te]=[n.boxes,new Map(_.boxes.map((X,le)=>[D(X),le]))];return Object.assign(n,_),Object.assign(d,Ge(n)),X=>j[X]?te.get(D(j[X])):void 0}function kt(_){let D=o;if(!(D===t.state()&&!_)){o=
t.state(),_&&w.changeScene(()=>Lo(_)),i=D&&!_?Bt(D,o):null,k.close(),m.update(o),B(null);for(let j of[w,O,$,S,...D&&!_?[]:M])j?.update(o);A.update(o),N(T,Hn(o,g,()=>b.open("Notices"))),requestAnimationFrame(()=>setTimeout(Ao,0,o,D))}}async function Ao(_,D){if(_!==o)return;if(D)for(let te of M)te.update(o);let j=D?null:o.time?.measured?.opensAt;j!=null&&w.selected()===null&&w.reveal(j),He(!1),vo(o)||
await No(_),D&&s&&_===o&&t.request({action:"still"})}async function No(_){let{totals:D}=await h({action:"totals"});_!==o||!D||(o.totals=D,A.update(o),w.selected()===null&&He(!1))}e.attachShadow({mode:"open"}).append(Cn(),p);let[_o,Ro]=[Ln(p),Fn(p,f.focus)];return kt(),{refresh:kt,goTo:g,dispose(){_o(),Ro(),Eo(),k.close(),f.dispose()}}}var sa="max(100vh - 130px, 480px)";function So(e){return window.self===window.top?`min(${e}px, ${sa})`:`${e}px`}function $o(e,t){let n=`.${e.get("_marker")}`,s=c("style",{},`${n}, .jp-OutputArea-child:has(${n}) { display: none !important; }`),r=c("div",{class:"layoutlab","data-lm-suppress-shortcuts":"true"});return t.replaceChildren(s,r),r}function aa(e,t,n){if(t.length+n.length===0)return e;let[s,r]=[new Set(t),[]],o=0,l=()=>{for(;n[o]?.[0]===r.length;)r.push(n[o++][1])};return e.forEach((i,a)=>{l(),s.has(a)||r.push(i)}),l(),r}function Mo(e,t){let{head:n,orders:s=[],padded:r=[],removed:o=[],added:l=[]}=t??{},i={...e,orders:[...e.orders],tensorOrders:e.tensorOrders.slice()};for(let[d,m]of s)i.tensorOrders[d]=i.orders.push(m)-1;let a=new Set(
s.map(([d])=>d)),p=e.padded.filter(({tensor:d})=>!a.has(d));return i.padded=[...p,...r].sort((d,m)=>d.tensor-m.tensor),{...i,copies:aa(e.copies,o,l),...n}}var To=["_scene","_whole","_state"];function ia({model:e,el:t}){let n=new Map,s=Math.random().toString(36).slice(2),[r,o,l,i,a]=[0,!1,{},null,null];function p(v,k){let O=`${s}-${r++}`,A=new Promise(y=>n.set(O,{resolve:y,onProgress:k}));return e.send({...v,id:O}),A}async function d(){for(o=!0;n.size>0;)await p({action:"poll"});o=!1}function m(v){let k=n.get(v.id);k&&("progress"in v?(k.onProgress?.(
v.progress),o||d()):(n.delete(v.id),k.resolve(v)))}function u(){let v=l;if(l=Object.fromEntries(To.map(k=>[k,e.get(k)])),l._whole!==v._whole&&(i=JSON.parse(l._whole)),l._whole!==v._whole||l._state!==v._state){let{patch:k,extras:O}=JSON.parse(l._state);a={...Mo(i,k),...O}}return l._scene!==v._scene&&Mt(JSON.parse(l._scene))}let h=()=>f.refresh(u()),[x,w]=[u(),$o(e,t)];w.style.height=So(x.height);let f=ko(
w,{scene:x,state:()=>a,request:p,editable:!0}),g=[...To.map(v=>[`change:${v}`,h]),["msg:custom",m]];for(let[v,k]of g)e.on(v,k);return()=>{for(let[v,k]of g)e.off(v,k);f.dispose()}}var dd={render:ia};export{dd as default};
